package io.echogram.ingest.paje;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.ingest.text.Lines;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Splits lines into fields, in place. */
final class PajeLines extends Lines {
  static final int MAX_FIELDS = 256;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Field {@code i} is {@code bytes[from[i]]} up to {@code bytes[to[i]]}, without its quotes. */
  final int[] from = new int[MAX_FIELDS];

  final int[] to = new int[MAX_FIELDS];
  int fields;
  boolean openQuote;

  PajeLines(String name, InputStream in) {
    super(name, in, "a Paje trace");
  }

  @Override
  protected int split(int at) {
    byte[] b = bytes;
    int[] starts = from;
    int[] ends = to;
    int count = 0;
    openQuote = false;
    byte c = b[at];
    while (true) {
      while (c == ' ' || c == '\t') {
        c = b[++at];
      }
      if (c == '\n' || c == '\r') {
        break;
      }
      int start = at;
      int end;
      if (c == '"') {
        start++;
        do {
          c = b[++at];
        } while (c != '"' && c != '\n' && c != '\r');
        end = at;
        if (c == '"') {
          c = b[++at];
        } else {
          openQuote = true;
        }
      } else {
        do {
          c = b[++at];
        } while (c > ' ' || (c != ' ' && c != '\n' && c != '\t' && c != '\r'));
        end = at;
      }
      if (count < MAX_FIELDS) {
        starts[count] = start;
        ends[count++] = end;
      }
    }
    fields = count;
    return at;
  }

  /** Eight bytes of a field as one number. */
  long word(int at) {
    return (long) WORDS.get(bytes, at);
  }

  /** The first byte of a line that is not blank. */
  byte first() {
    return bytes[from[0]];
  }

  int length(int field) {
    return to[field] - from[field];
  }

  String text(int field) {
    return new String(bytes, from[field], length(field), UTF_8);
  }

  /** A field as it may be shown in a message. */
  String quoted(int field) {
    return excerpt(from[field], to[field]);
  }
}
