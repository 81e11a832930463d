package io.echogram.ingest;

import io.echogram.ingest.events.JsonLinesReader;
import io.echogram.ingest.paje.PajeReader;
import io.echogram.ingest.paraver.ParaverReader;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.function.DoubleSupplier;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** A trace in text. It is JSON lines or Paraver if it opens as they do, and else Paje. */
final class TextTrace implements TraceReader {
  private static final int LONGEST_LEAD = 1 << 16;

  /** Blanks, and the bytes of a byte order mark. */
  private static final String LEAD = " \t\r\n\u00ef\u00bb\u00bf";

  private final String name;
  private final InputStream in;
  private final long nanosPerUnit;
  private final DoubleSupplier progress;
  private @Nullable TraceReader reader;

  TextTrace(String name, InputStream in, long nanosPerUnit, DoubleSupplier progress) {
    this.name = name;
    this.in = in;
    this.nanosPerUnit = nanosPerUnit;
    this.progress = progress;
  }

  @Override
  public void read(TraceSink sink) throws IOException {
    ByteArrayOutputStream lead = new ByteArrayOutputStream();
    int first;
    boolean paraver;
    try {
      do {
        first = in.read();
        if (first >= 0) {
          lead.write(first);
        }
      } while (first >= 0 && LEAD.indexOf(first) >= 0 && lead.size() < LONGEST_LEAD);
      paraver = first == '#' && continuesAs(ParaverReader.MAGIC, lead);
    } catch (EOFException | ZipException e) {
      throw new BadInputException(name + ": the gzip data is cut off or damaged at its start", e);
    }
    if (first == '[') {
      throw new BadInputException(
          name + ": this is a JSON array; write one object to a line, as jq -c '.[]' does");
    }
    InputStream whole = new SequenceInputStream(new ByteArrayInputStream(lead.toByteArray()), in);
    reader =
        first == '{'
            ? new JsonLinesReader(name, whole, !Double.isNaN(progress()))
            : paraver
                ? new ParaverReader(name, whole, TraceFile::new, progress)
                : new PajeReader(name, whole, nanosPerUnit, progress);
    reader.read(sink);
  }

  /** Reads on after a word's first character, no further than the first that differs. */
  private boolean continuesAs(String word, ByteArrayOutputStream lead) throws IOException {
    for (int at = 1; at < word.length(); at++) {
      int next = in.read();
      if (next >= 0) {
        lead.write(next);
      }
      if (Character.toLowerCase(next) != word.charAt(at)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public double progress() {
    return progress.getAsDouble();
  }

  @Override
  public String position() {
    return reader == null ? name : reader.position();
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
