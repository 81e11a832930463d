package io.echogram.ingest.paraver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.ingest.text.Lines;
import java.io.InputStream;
import java.util.Arrays;

/** The lines of a .prv, which are numbers between colons. */
final class RecordLines extends Lines {
  /** A number with more digits, such as an address, may not fit. It reads as the largest. */
  private static final int MOST_DIGITS = 18;

  long[] fields = new long[64];
  int count;

  /** The first character that is not blank, in lower case; 0 if there is none. */
  char first;

  /** Whether the line is well formed. A letter and a colon in front are no field. */
  boolean numeric;

  private int start;
  private int end;

  RecordLines(String name, InputStream in) {
    super(name, in, "a Paraver trace");
  }

  @Override
  protected int split(int at) {
    start = at = afterBlanks(at);
    first = isLineEnd(at) ? 0 : Character.toLowerCase((char) (bytes[at] & 0xFF));
    numeric = false;
    count = 0;
    end = super.split(first != 0 && first != '#' ? readFields(at) : at);
    return end;
  }

  private int readFields(int at) {
    byte[] b = bytes;
    at += first > '9' && b[at + 1] == ':' ? 2 : 0;
    while (true) {
      boolean negative = b[at] == '-';
      int from = negative ? ++at : at;
      long value = 0;
      for (int digit; (digit = b[at] - '0') >= 0 && digit <= 9; at++) {
        value = 10 * value + digit;
      }
      if (at == from) {
        return at;
      }
      if (at - from > MOST_DIGITS && (at - from > MOST_DIGITS + 1 || value < 0)) {
        value = Long.MAX_VALUE;
      }
      if (count == fields.length) {
        fields = Arrays.copyOf(fields, 2 * count);
      }
      fields[count++] = negative ? -value : value;
      if (b[at] != ':') {
        at = afterBlanks(at);
        numeric = isLineEnd(at);
        return at;
      }
      at++;
    }
  }

  /** The line, however long it is. */
  String whole() {
    return new String(bytes, start, end - start, UTF_8).strip();
  }

  private int afterBlanks(int at) {
    while (bytes[at] == ' ' || bytes[at] == '\t') {
      at++;
    }
    return at;
  }

  private boolean isLineEnd(int at) {
    return bytes[at] == '\n' || bytes[at] == '\r';
  }
}
