package io.echogram.ingest.paje;

import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Limits;
import io.echogram.schemas.anomaly.PajeAnomalies;

/** Turns fields into text, and holds all that the reader remembers to the limits on names. */
final class FieldTexts {
  private final PajeLines lines;
  private final TraceSink sink;
  private int count;
  private long chars;

  FieldTexts(PajeLines lines, TraceSink sink) {
    this.lines = lines;
    this.sink = sink;
  }

  /** A field that is passed on and forgotten. */
  String text(int field) {
    checkLength(field);
    String text = lines.text(field);
    if (text.indexOf('\uFFFD') >= 0) {
      sink.anomaly(PajeAnomalies.NOT_UTF8, "the name " + lines.quoted(field) + " is not UTF-8");
    }
    return text;
  }

  /** The name of something new. */
  String keep(int field) {
    countOne();
    keepAlias(field);
    return text(field);
  }

  void keepAlias(int field) {
    checkLength(field);
    countChars(lines.length(field));
  }

  void countChars(int more) {
    chars += more;
    if (chars > Limits.ALL_NAMES_CHARS) {
      throw lines.refusal(
          "the names add up to more than the limit of " + (Limits.ALL_NAMES_CHARS >> 20) + " MiB");
    }
  }

  void countOne() {
    if (++count > Limits.NAMES) {
      throw lines.refusal("the trace defines more than the limit of " + Limits.NAMES + " names");
    }
  }

  private void checkLength(int field) {
    if (lines.length(field) > Limits.NAME_CHARS && lines.text(field).length() > Limits.NAME_CHARS) {
      throw lines.refusal(
          "a name is longer than the limit of " + Limits.NAME_CHARS + " characters");
    }
  }
}
