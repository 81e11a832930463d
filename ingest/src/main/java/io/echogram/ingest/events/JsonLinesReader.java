package io.echogram.ingest.events;

import io.echogram.ingest.text.Lines;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.anomaly.Anomaly;
import io.echogram.schemas.anomaly.InputAnomalies;
import io.echogram.schemas.anomaly.TraceAnomalies;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/** Reads events from any program, one JSON object to a line. */
public final class JsonLinesReader implements TraceReader {
  /** How many blocks of a file other cores may parse before their turn. */
  private static final int BLOCKS_AHEAD = 8;

  /** A day of seconds. As nanoseconds, hardly any run is so short. */
  private static final long SHORTEST_RUN = 100_000;

  private final String name;
  private final InputStream in;
  private final JsonLines lines;
  private final int ahead;
  private final Deque<ForkJoinTask<List<JsonBlock.Entry>>> blocks = new ArrayDeque<>();
  private long number;
  private long earliest = Long.MAX_VALUE;
  private long latest = Long.MIN_VALUE;
  private long fractions;
  private String firstFraction = "";
  private String firstFractionAt = "";

  /**
   * @param whole whether the input is all there. If it is not, no line may wait for the next
   */
  public JsonLinesReader(String name, InputStream in, boolean whole) {
    this.name = name;
    this.in = in;
    lines = new JsonLines(name, in);
    ahead = whole ? BLOCKS_AHEAD : 0;
  }

  @Override
  public void read(TraceSink sink) throws IOException {
    try {
      readBlocks(new Events(sink), sink);
    } catch (EOFException e) {
      sink.anomaly(TraceAnomalies.CUT_OFF, "the compressed data ends early");
    } catch (InterruptedIOException e) {
      sink.anomaly(TraceAnomalies.CUT_OFF, String.valueOf(e.getMessage()));
    }
    if (fractions > 0) {
      boolean seconds = latest < earliest + SHORTEST_RUN;
      Anomaly kind = seconds ? InputAnomalies.TIME_IN_SECONDS : InputAnomalies.TIME_ROUNDED;
      String detail =
          "'time_ns' has fractions, such as "
              + firstFraction
              + (seconds ? ", as if in seconds" : "");
      sink.anomaly(kind, firstFractionAt, detail);
      sink.anomalies(kind, fractions - 1, detail);
    }
  }

  private void readBlocks(Events events, TraceSink sink) throws IOException {
    while (forkBlock(events, sink)) {
      tellAllBut(ahead, events, sink);
    }
    tellAllBut(0, events, sink);
  }

  /** False at the end of the input. */
  private boolean forkBlock(Events events, TraceSink sink) throws IOException {
    try {
      Callable<List<JsonBlock.Entry>> block = lines.nextBlock();
      return block != null && blocks.add(ForkJoinTask.adapt(block).fork());
    } catch (IOException | RuntimeException unreadable) {
      // What was read before the input failed still counts.
      tellAllBut(0, events, sink);
      throw unreadable;
    }
  }

  private void tellAllBut(int kept, Events events, TraceSink sink) {
    while (blocks.size() > kept) {
      blocks.remove().join().forEach(entry -> tell(entry, events, sink));
    }
  }

  private void tell(JsonBlock.Entry entry, Events events, TraceSink sink) {
    number = entry.line();
    if (entry instanceof JsonBlock.Event each) {
      earliest = Math.min(earliest, each.event().getTimeNs());
      latest = Math.max(latest, each.event().getTimeNs());
      events.add(each.event(), number);
    } else if (entry instanceof JsonBlock.Problem problem) {
      sink.anomaly(problem.kind(), problem.detail());
    } else if (entry instanceof JsonBlock.Fraction fraction && fractions++ == 0) {
      firstFraction = fraction.time();
      firstFractionAt = position();
    }
  }

  @Override
  public double progress() {
    return Double.NaN;
  }

  @Override
  public String position() {
    return name + ":" + number;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** Keeps the bounds of the lines that one read has brought. */
  private static final class JsonLines extends Lines {
    private List<JsonBlock.Line> found = new ArrayList<>();

    JsonLines(String name, InputStream in) {
      super(name, in, "a file of JSON lines");
    }

    /** Gives the work of parsing them; null at the end of the input. */
    @Nullable Callable<List<JsonBlock.Entry>> nextBlock() throws IOException {
      List<JsonBlock.Line> own = new ArrayList<>();
      found = own;
      while ((own.isEmpty() || holdsLine()) && advance()) {}
      if (own.isEmpty()) {
        return null;
      }
      byte[] copy = Arrays.copyOf(bytes, own.get(own.size() - 1).to());
      return () -> JsonBlock.parse(copy, own);
    }

    @Override
    protected int split(int from) {
      byte[] b = bytes;
      boolean ascii = true;
      for (int at = from; ; at++) {
        if (b[at] <= '\r') {
          if (b[at] == '\n' || b[at] == '\r') {
            found.add(new JsonBlock.Line(number, from, at, ascii));
            return at;
          }
          ascii &= b[at] >= 0;
        }
      }
    }
  }
}
