package io.echogram.ingest.paraver;

import io.echogram.ingest.archive.Allowance;
import io.echogram.ingest.text.BadLine;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Durations;
import io.echogram.schemas.anomaly.PajeAnomalies;
import io.echogram.schemas.anomaly.ParaverAnomalies;
import io.echogram.schemas.anomaly.TraceAnomalies;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.function.DoubleSupplier;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Reads a .prv as it arrives, with the names in the .pcf and the .row beside it. */
public final class ParaverReader implements TraceReader {
  /** What a trace begins with, in lower case. */
  public static final String MAGIC = "#paraver";

  /** Gives the content of a file. */
  public interface Opener {
    InputStream open(Path file) throws IOException;
  }

  private final String name;
  private final InputStream in;
  private final Opener opener;
  private final DoubleSupplier progress;
  private final RecordLines line;
  private @Nullable Records records;

  /**
   * @param name the trace's path, or what messages call a stream
   */
  public ParaverReader(String name, InputStream in, Opener opener, DoubleSupplier progress) {
    this.name = name;
    this.in = in;
    this.opener = opener;
    this.progress = progress;
    line = new RecordLines(name, in);
  }

  @Override
  public void read(TraceSink sink) throws IOException {
    Header header = readHeader();
    sink.describe("format", "paraver");
    sink.describe("date", header.date());
    Allowance allowance = new Allowance(Path.of(name));
    Labels labels = new Labels(name, opener, allowance, sink);
    Shared shared =
        new Shared(
            sink,
            new Ids(labels, allowance, sink),
            new Collectives(allowance, sink),
            header.end() * header.nanosPerUnit());
    Threads threads = new Threads(header, labels, shared);
    Records all = new Records(line, header, threads, shared);
    records = all;
    boolean whole = readRecords(all, shared);
    all.finish();
    // A state's record stands at its start, so those of a cut file reach beyond what is known.
    long until = whole ? Long.MAX_VALUE : all.latestRecord();
    threads.finish(until);
    shared.collectives.finish(whole);
    if (whole) {
      threads.destroy();
    }
    shared.ids.reportUnused(name);
  }

  private Header readHeader() throws IOException {
    try {
      while (line.advance() && line.first == 0) {}
    } catch (EOFException | ZipException e) {
      throw new BadInputException(name + ": the gzip data is cut off or damaged at its start", e);
    }
    return Header.read(line);
  }

  /** Gives false if the trace's end is missing. */
  private boolean readRecords(Records all, Shared shared) throws IOException {
    TraceSink sink = shared.sink;
    try {
      while (line.advance()) {
        try {
          readLine(all, shared);
        } catch (BadLine damage) {
          if (line.unterminated) {
            sink.anomaly(TraceAnomalies.CUT_OFF, "the trace ends within " + line.quotedLine());
            return false;
          }
          sink.anomaly(PajeAnomalies.DAMAGED_LINE, damage.reason);
        }
      }
      if (all.isWhole()) {
        return true;
      }
      sink.anomaly(
          TraceAnomalies.CUT_OFF,
          "the records end at %s, before all tasks have; the header gives %s"
              .formatted(Durations.describe(all.latestRecord()), Durations.describe(shared.end)));
    } catch (EOFException e) {
      sink.anomaly(TraceAnomalies.CUT_OFF, "the compressed data ends early");
    } catch (InterruptedIOException e) {
      sink.anomaly(TraceAnomalies.CUT_OFF, String.valueOf(e.getMessage()));
    } catch (ZipException e) {
      sink.anomaly(TraceAnomalies.UNREADABLE, "the compressed data is damaged: " + e.getMessage());
    }
    return false;
  }

  private void readLine(Records all, Shared shared) {
    if (line.first == '#') {
      if (!shared.chopped && line.line().contains(":CUTTER:")) {
        shared.chopped = true;
        shared.collectives.chopped();
        shared.sink.anomaly(ParaverAnomalies.CHOPPED, "Paraver's cutter has made this trace");
      }
    } else if (line.first != 0) {
      all.read();
    }
  }

  @Override
  public double progress() {
    return progress.getAsDouble();
  }

  @Override
  public String position() {
    return records == null || records.playing == 0 ? line.position() : name + ":" + records.playing;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
