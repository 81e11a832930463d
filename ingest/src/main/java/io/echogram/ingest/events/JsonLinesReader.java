package io.echogram.ingest.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Limits;
import io.echogram.schemas.anomaly.Anomaly;
import io.echogram.schemas.anomaly.InputAnomalies;
import io.echogram.schemas.anomaly.PajeAnomalies;
import io.echogram.schemas.anomaly.TraceAnomalies;
import io.echogram.schemas.avro.InputEvent;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.util.regex.Pattern;

/** Reads events from any program, one JSON object to a line. */
public final class JsonLinesReader implements TraceReader {
  /** Where the parser's messages go on to name its own settings and positions. */
  private static final Pattern PARSERS_OWN =
      Pattern.compile(
          "(?s)(?: \\((?:start marker|for \\w+ starting) at |: enable `| \\(not recognized as| \\(consider enabling).*|, from `[^`]*`");

  /** A day of seconds. As nanoseconds, hardly any run is so short. */
  private static final long SHORTEST_RUN = 100_000;

  private final String name;
  private final BufferedReader lines;
  private long number;
  private long earliest = Long.MAX_VALUE;
  private long latest = Long.MIN_VALUE;
  private long fractions;
  private String firstFraction = "";
  private String firstFractionAt = "";

  public JsonLinesReader(String name, InputStream in) {
    this.name = name;
    lines = new BufferedReader(new InputStreamReader(new Bounded(in), UTF_8), 1 << 16);
  }

  @Override
  public void read(TraceSink sink) throws IOException {
    Events events = new Events(sink);
    try {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        number++;
        // Files that were joined have a byte order mark wherever one of them began.
        readLine(line.startsWith("\uFEFF") ? line.substring(1) : line, events, sink);
      }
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

  private void noteFraction(String time) {
    if (fractions++ == 0) {
      firstFraction = time;
      firstFractionAt = position();
    }
  }

  private void readLine(String line, Events events, TraceSink sink) throws IOException {
    if (line.isBlank()) {
      return;
    }
    if (line.indexOf('\uFFFD') >= 0) {
      sink.anomaly(PajeAnomalies.NOT_UTF8, "the line is not UTF-8");
    }
    InputEvent event;
    try {
      event =
          JsonEvent.parse(
              line,
              field ->
                  sink.anomaly(
                      InputAnomalies.UNKNOWN_FIELD, "no event has the field '" + field + "'"),
              this::noteFraction);
    } catch (JsonProcessingException e) {
      sink.anomaly(
          PajeAnomalies.DAMAGED_LINE, PARSERS_OWN.matcher(e.getOriginalMessage()).replaceFirst(""));
      return;
    }
    earliest = Math.min(earliest, event.getTimeNs());
    latest = Math.max(latest, event.getTimeNs());
    events.add(event, number);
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
    lines.close();
  }

  /** Holds the input to the limit on lines, which BufferedReader would not. */
  private final class Bounded extends FilterInputStream {
    private long lastNumber;
    private long bytes;

    Bounded(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      bytes = number == lastNumber ? bytes : 0;
      lastNumber = number;
      if (bytes > Limits.LINE_BYTES) {
        throw new BadInputException(
            "%s:%s: the line is longer than the limit of %s MiB"
                .formatted(name, number + 1, Limits.LINE_BYTES >> 20));
      }
      int count = in.read(into, offset, length);
      bytes += count;
      return count;
    }
  }
}
