package io.echogram.cli.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/** Writes a {@link Shape} as a trace, in the order of time. */
final class ShapeFiles {
  private ShapeFiles() {}

  static Path jsonLines(Shape shape) throws IOException {
    return Traces.made(
        shape.name() + ".jsonl",
        out -> {
          JsonLines lines = new JsonLines(shape, out);
          shape.run(lines);
          lines.flush(0);
        });
  }

  static Path paje(Shape shape) throws IOException {
    return Traces.made(
        shape.name() + ".trace",
        out -> {
          out.write(Traces.start(shape.ranks()));
          Paje lines = new Paje(shape, out);
          shape.run(lines);
          lines.flush(0);
          out.write(Traces.end(lines.latest, shape.ranks()));
        });
  }

  static Path paraver(Shape shape) throws IOException {
    Files.writeString(
        Path.of(shape.name() + ".pcf"),
        """
        EVENT_TYPE
        9 50000001 MPI Point-to-point
        VALUES
        0 Outside MPI
        1 MPI_Send
        2 MPI_Recv

        EVENT_TYPE
        9 50000002 MPI Collective Comm
        VALUES
        0 Outside MPI
        10 MPI_Allreduce
        """);
    return Traces.made(
        shape.name() + ".prv",
        out -> {
          // The header has the time of the end.
          Paraver first = new Paraver(shape, Writer.nullWriter());
          shape.run(first);
          out.write(
              "#Paraver (01/01/2027 at 12:00):%d_ns:1(%d):1:%d(%s),1\nc:1:1:%d:%s\n"
                  .formatted(
                      first.latest,
                      shape.ranks(),
                      shape.ranks(),
                      IntStream.range(0, shape.ranks()).mapToObj(r -> "1:1").collect(joining(",")),
                      shape.ranks(),
                      IntStream.rangeClosed(1, shape.ranks())
                          .mapToObj(Integer::toString)
                          .collect(joining(":"))));
          Paraver records = new Paraver(shape, out);
          shape.run(records);
          records.flush(0);
        });
  }

  private abstract static class SortedLines implements Shape.Calls {
    private record Line(long time, long number, String text) {}

    private final PriorityQueue<Line> held =
        new PriorityQueue<>(Comparator.comparingLong(Line::time).thenComparingLong(Line::number));
    private final int mostHeld;
    private final Writer out;
    private long count;
    long latest;

    SortedLines(Shape shape, Writer out) {
      this.out = out;
      mostHeld = 100_000 + 30 * shape.ranks();
    }

    final void add(long time, String text) throws IOException {
      latest = Math.max(latest, time);
      held.add(new Line(time, count++, text));
      flush(mostHeld);
    }

    final void flush(int kept) throws IOException {
      while (held.size() > kept) {
        out.append(held.remove().text).append('\n');
      }
    }
  }

  private static final class JsonLines extends SortedLines {
    JsonLines(Shape shape, Writer out) {
      super(shape, out);
    }

    @Override
    public void enter(int rank, String function, long time) throws IOException {
      event("enter", time, rank, ", \"function\": \"" + function + "\"");
    }

    @Override
    public void leave(int rank, long time) throws IOException {
      event("leave", time, rank, "");
    }

    @Override
    public void message(Shape.Message each) throws IOException {
      String rest = "\", \"bytes\": " + each.bytes() + ", \"tag\": 7";
      enter(each.send().rank(), "MPI_Send", each.send().start());
      event(
          "send",
          each.send().start(),
          each.send().rank(),
          ", \"peer\": \"rank-" + each.receive().rank() + rest);
      leave(each.send().rank(), each.send().end());
      enter(each.receive().rank(), "MPI_Recv", each.receive().start());
      event(
          "receive",
          each.receive().end(),
          each.receive().rank(),
          ", \"peer\": \"rank-" + each.send().rank() + rest);
      leave(each.receive().rank(), each.receive().end());
    }

    private void event(String type, long time, int rank, String more) throws IOException {
      String own = "\", \"time_ns\": " + time + ", \"rank\": \"rank-" + rank + "\"";
      add(time, "{\"type\": \"" + type + own + more + "}");
    }
  }

  /** As SimGrid writes it. */
  private static final class Paje extends SortedLines {
    Paje(Shape shape, Writer out) {
      super(shape, out);
    }

    @Override
    public void message(Shape.Message each) throws IOException {
      int from = each.send().rank() + 1;
      int to = each.receive().rank() + 1;
      String key = " " + from + "_" + to + "_7_1";
      event(12, each.send().start(), "2 " + from + " 6 " + each.bytes());
      event(15, each.send().start(), "3 0 PTP " + from + key + " " + each.bytes());
      event(13, each.send().end(), "2 " + from);
      event(12, each.receive().start(), "2 " + to + " 7 " + each.bytes());
      event(16, each.receive().end(), "3 0 PTP " + to + key);
      event(13, each.receive().end(), "2 " + to);
    }

    private void event(int kind, long time, String rest) throws IOException {
      add(time, kind + " " + Traces.seconds(time) + " " + rest);
    }
  }

  /** As Extrae writes it: a state and two events for each call, and the state Running between. */
  private static final class Paraver extends SortedLines {
    Paraver(Shape shape, Writer out) {
      super(shape, out);
    }

    @Override
    public void message(Shape.Message each) throws IOException {
      call(each.send(), 4, "50000001:", "1");
      String send = thread(each.send().rank()) + each.send().start() + ":" + each.send().end();
      String receive =
          thread(each.receive().rank()) + each.receive().start() + ":" + each.receive().end();
      add(each.send().start(), "3" + send + receive + ":" + each.bytes() + ":7");
      call(each.receive(), 3, "50000001:", "2");
    }

    @Override
    public void allreduce(Shape.Call call) throws IOException {
      call(call, 13, "50000002:", "10:50100001:8:50100002:8:50100004:1");
    }

    private void call(Shape.Call call, int state, String type, String values) throws IOException {
      String thread = thread(call.rank());
      add(call.since(), "1" + thread + call.since() + ":" + call.start() + ":1");
      add(call.start(), "1" + thread + call.start() + ":" + call.end() + ":" + state);
      add(call.start(), "2" + thread + call.start() + ":" + type + values);
      add(call.end(), "2" + thread + call.end() + ":" + type + "0");
    }

    private static String thread(int rank) {
      return ":" + (rank + 1) + ":1:" + (rank + 1) + ":1:";
    }
  }
}
