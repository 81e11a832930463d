package io.echogram.ingest.paje;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Splits a stream into lines and fields, in place. It reads only when it holds no complete line,
 * because a live input blocks there.
 */
final class PajeLines {
  static final int MAX_FIELDS = 256;
  private static final int EXCERPT_BYTES = 80;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** The buffer's last byte is kept for the end that the last line may lack. */
  private static final int SPARE = 1;

  /** Field {@code i} is {@code bytes[from[i]]} up to {@code bytes[to[i]]}, without its quotes. */
  byte[] bytes = new byte[1 << 16];

  final int[] from = new int[MAX_FIELDS];
  final int[] to = new int[MAX_FIELDS];
  int fields;
  long number;
  boolean openQuote;

  /** The input ended within this line. */
  boolean unterminated;

  private final String name;
  private final InputStream in;
  private int lineStart;
  private int next;
  private int complete;
  private int filled;
  private boolean afterReturn;
  private boolean ended;

  PajeLines(String name, InputStream in) {
    this.name = name;
    this.in = in;
  }

  /** Moves to the next line, which may be blank; false at the end of the input. */
  boolean advance() throws IOException {
    while (true) {
      if (next == complete && !fill()) {
        return false;
      }
      boolean secondHalf = afterReturn && bytes[next] == '\n';
      afterReturn = false;
      if (!secondHalf) {
        break;
      }
      next++;
    }
    if (number++ == 0 && has(next, 0xEF, 0xBB, 0xBF)) {
      next += 3;
    }
    split();
    return true;
  }

  /** Needs no check for the buffer's end, since a line end always comes first. */
  private void split() {
    byte[] b = bytes;
    int[] starts = from;
    int[] ends = to;
    int at = next;
    int count = 0;
    lineStart = at;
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
    afterReturn = c == '\r';
    next = at + 1;
  }

  /** Eight bytes of a field as one number. */
  long word(int at) {
    return (long) WORDS.get(bytes, at);
  }

  private boolean fill() throws IOException {
    filled -= complete;
    System.arraycopy(bytes, complete, bytes, 0, filled);
    lineStart = next = complete = 0;
    while (complete == 0 && !ended) {
      if (filled == bytes.length - SPARE) {
        grow();
      }
      int count = in.read(bytes, filled, bytes.length - SPARE - filled);
      if (count < 0) {
        ended = true;
        if (filled > 0) {
          unterminated = true;
          bytes[filled++] = '\n';
          complete = filled;
        }
      } else {
        complete = afterLastLineEnd(filled, filled + count);
        filled += count;
      }
    }
    return complete > 0;
  }

  private int afterLastLineEnd(int start, int end) {
    for (int at = end - 1; at >= start; at--) {
      if (bytes[at] == '\n' || bytes[at] == '\r') {
        return at + 1;
      }
    }
    return 0;
  }

  private void grow() {
    if (filled > Limits.LINE_BYTES) {
      throw new BadInputException(
          "%s:%s: the line is longer than the limit of %s MiB; is this a Paje trace?"
              .formatted(name, number + 1, Limits.LINE_BYTES >> 20));
    }
    bytes = Arrays.copyOf(bytes, Math.min(2 * filled, Limits.LINE_BYTES + 1) + SPARE);
  }

  private boolean has(int at, int... prefix) {
    for (int value : prefix) {
      if (at == complete || bytes[at++] != (byte) value) {
        return false;
      }
    }
    return true;
  }

  boolean startsWith(int... prefix) {
    return has(lineStart, prefix);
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

  /** The line without its end, cut to the length of a name. */
  String line() {
    return new String(bytes, lineStart, Math.min(next - 1 - lineStart, Limits.NAME_CHARS), UTF_8);
  }

  /** A field as it may be shown in a message. */
  String quoted(int field) {
    return excerpt(from[field], to[field]);
  }

  String quotedLine() {
    return excerpt(lineStart, next - 1);
  }

  private String excerpt(int start, int end) {
    String text = new String(bytes, start, Math.min(end - start, EXCERPT_BYTES), UTF_8);
    StringBuilder shown = new StringBuilder("'");
    text.chars().forEach(c -> shown.append(Character.isISOControl(c) ? ' ' : (char) c));
    return shown.append(end - start > EXCERPT_BYTES ? "...'" : "'").toString();
  }

  String position() {
    return name + ":" + number;
  }

  BadInputException refusal(String cause) {
    return new BadInputException(position() + ": " + cause);
  }
}
