package io.echogram.ingest.paje;

import io.echogram.ingest.simgrid.SmpiTrace;
import io.echogram.ingest.text.BadLine;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.anomaly.PajeAnomalies;
import io.echogram.schemas.anomaly.TraceAnomalies;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.function.DoubleSupplier;
import java.util.zip.ZipException;

/** Reads a Paje trace from any producer as it arrives, and repairs SimGrid's MPI messages. */
public final class PajeReader implements TraceReader {
  private final String name;
  private final InputStream in;
  private final long nanosPerUnit;
  private final DoubleSupplier progress;
  private final PajeLines lines;
  private final Header header;

  /**
   * Reads plain text from a stream, which it closes when it is closed itself.
   *
   * @param name what messages call the input
   * @param nanosPerUnit the length of the trace's unit of time, which Paje does not state
   */
  public PajeReader(String name, InputStream in, long nanosPerUnit, DoubleSupplier progress) {
    if (nanosPerUnit <= 0) {
      throw new IllegalArgumentException("nanosPerUnit must be positive: " + nanosPerUnit);
    }
    this.name = name;
    this.in = in;
    this.nanosPerUnit = nanosPerUnit;
    this.progress = progress;
    lines = new PajeLines(name, in);
    header = new Header(lines);
  }

  @Override
  public void read(TraceSink sink) throws IOException {
    Preamble preamble = readPreamble();
    sink.describe("format", "paje");
    if (!preamble.creator().isEmpty()) {
      sink.describe("creator", preamble.creator());
    }
    if (!preamble.command().isEmpty()) {
      sink.describe("command", preamble.command());
    }
    SmpiTrace smpi = new SmpiTrace(sink, name, preamble.command());
    PajeEvents events = new PajeEvents(lines, nanosPerUnit, sink, smpi);
    try {
      if (readLines(sink, events, smpi)) {
        checkEnding(sink, events, smpi);
      }
    } catch (EOFException e) {
      sink.anomaly(TraceAnomalies.CUT_OFF, "the compressed data ends early");
    } catch (InterruptedIOException e) {
      sink.anomaly(TraceAnomalies.CUT_OFF, String.valueOf(e.getMessage()));
    } catch (ZipException e) {
      sink.anomaly(TraceAnomalies.UNREADABLE, "the compressed data is damaged: " + e.getMessage());
    } catch (IOException e) {
      smpi.finish();
      throw e;
    }
    smpi.finish();
  }

  private Preamble readPreamble() throws IOException {
    try {
      return Preamble.read(name, lines, header);
    } catch (EOFException | ZipException e) {
      throw new BadInputException(name + ": the gzip data is cut off or damaged at its start", e);
    }
  }

  /** Returns false if the input ended in the middle of a line. */
  private boolean readLines(TraceSink sink, PajeEvents events, SmpiTrace smpi) throws IOException {
    do {
      try {
        readLine(events, smpi);
      } catch (BadLine damage) {
        if (lines.unterminated) {
          sink.anomaly(TraceAnomalies.CUT_OFF, "the trace ends within " + lines.quotedLine());
          return false;
        }
        sink.anomaly(PajeAnomalies.DAMAGED_LINE, damage.reason);
      }
    } while (lines.advance());
    return true;
  }

  private void readLine(PajeEvents events, SmpiTrace smpi) {
    if (lines.fields == 0) {
      return;
    }
    if (lines.first() == '#') {
      events.readComment();
      return;
    }
    if (lines.first() == '%') {
      header.readLine();
      return;
    }
    FieldLayout layout = header.layout();
    if (lines.unterminated && smpi.running() > 0 && layout.kind != EventKind.DESTROY_CONTAINER) {
      throw new BadLine("SimGrid never ends on such a line, so its last field may lack digits");
    }
    events.read(layout);
  }

  /** Paje has no end marker, but some endings cannot be meant. */
  private void checkEnding(TraceSink sink, PajeEvents events, SmpiTrace smpi) {
    if (header.withinDefinition()) {
      sink.anomaly(TraceAnomalies.CUT_OFF, "the trace ends within an event's definition");
    } else if (!events.hasContainers()) {
      sink.anomaly(TraceAnomalies.CUT_OFF, "the trace ends before its first container");
    } else if (smpi.running() > 0) {
      sink.anomaly(
          TraceAnomalies.CUT_OFF,
          "the trace ends while " + smpi.running() + " of its ranks are still running");
    }
  }

  @Override
  public double progress() {
    return progress.getAsDouble();
  }

  @Override
  public String position() {
    return lines.position();
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
