package io.echogram.cli.diagnosis;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.ingest.record.Recording;
import io.echogram.ingest.record.RunOptions;
import io.echogram.ingest.trace.Collective;
import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Source;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A made-up trace of four ranks on one communicator, for what no recorder here can produce. */
final class Script {
  static final int RANKS = 4;

  private final TraceSink sink;
  private final long[] skews;
  private final Map<String, Integer> sites = new HashMap<>();

  private Script(TraceSink sink, long[] skews) {
    this.sink = sink;
    this.skews = skews;
    for (int rank = 0; rank < RANKS; rank++) {
      sink.rank(sink.container("r" + rank, "process", NONE, skews[rank]), rank);
      sink.lane(rank, "main");
    }
    sink.group("world", IntStream.range(0, RANKS).toArray());
  }

  static RunView play(Replay replay, Consumer<Script> events) {
    return play(replay, new long[RANKS], Map.of(), events);
  }

  /** Every row is a batch of its own, so that all that is carried between batches is used. */
  static RunView play(
      Replay replay, long[] skews, Map<String, Long> corrections, Consumer<Script> events) {
    return play(replay, skews, corrections, 1, events);
  }

  /** For long traces, which tell the sink themselves. */
  static RunView playInBatches(Replay replay, Consumer<TraceSink> events) {
    return play(
        replay,
        new long[RANKS],
        Map.of(),
        RunOptions.BATCH_ROWS,
        script -> events.accept(script.sink));
  }

  private static RunView play(
      Replay replay,
      long[] skews,
      Map<String, Long> corrections,
      int batchRows,
      Consumer<Script> events) {
    String run = "run-" + replay.runs().all().size();
    TraceReader reader =
        new TraceReader() {
          @Override
          public void read(TraceSink sink) {
            events.accept(new Script(sink, skews));
          }

          @Override
          public double progress() {
            return Double.NaN;
          }

          @Override
          public String position() {
            return "script";
          }

          @Override
          public void close() {}
        };
    new Recording(
            new RunOptions(run, "script", 0, null, corrections, 0, batchRows, Source.ONLY, null))
        .read(reader, replay, sink -> {});
    return replay.runs().open(run);
  }

  void enter(int rank, String function, long time) {
    sink.enter(
        rank, sites.computeIfAbsent(function, name -> sink.site(name, null)), time + skews[rank]);
  }

  void leave(int rank, long time) {
    sink.leave(rank, time + skews[rank]);
  }

  void call(int rank, String function, long start, long end) {
    enter(rank, function, start);
    leave(rank, end);
  }

  void collective(int rank, String operation, int root, long start, long end) {
    enter(rank, operation, start);
    sink.collective(
        new Collective(
            rank, rank, 0, operation, root, start + skews[rank], end + skews[rank], 8, 8, true));
    leave(rank, end);
  }

  void message(int from, int to, long sent, long received, long bytesSent, long bytesReceived) {
    emit(sink.send(from, NONE, sent + skews[from]), to, bytesSent);
    emit(sink.receive(to, NONE, received + skews[to]), from, bytesReceived);
  }

  private void emit(End end, int peer, long bytes) {
    end.peer = peer;
    end.tag = 0;
    end.bytes = bytes;
    sink.emit(end);
  }
}
