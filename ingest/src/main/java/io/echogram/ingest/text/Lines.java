package io.echogram.ingest.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Splits a stream into lines, in place. It reads only when it holds no complete line, because a
 * live input blocks there.
 */
public class Lines {
  private static final int EXCERPT_BYTES = 80;

  /** The buffer's last byte is kept for the end that the last line may lack. */
  private static final int SPARE = 1;

  public byte[] bytes = new byte[1 << 16];
  public long number;

  /** The input ended within this line. */
  public boolean unterminated;

  private final String name;
  private final InputStream in;
  private final String expected;
  private int lineStart;
  private int next;
  private int complete;
  private int filled;
  private boolean afterReturn;
  private boolean ended;

  /**
   * @param expected what the input should be, as in "a Paje trace"
   */
  public Lines(String name, InputStream in, String expected) {
    this.name = name;
    this.in = in;
    this.expected = expected;
  }

  /** Moves to the next line, which may be blank; false at the end of the input. */
  public final boolean advance() throws IOException {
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
    lineStart = next;
    int end = split(next);
    afterReturn = bytes[end] == '\r';
    next = end + 1;
    return true;
  }

  /** Whether {@link #advance} has a line without reading, which would move the earlier ones. */
  protected final boolean holdsLine() {
    return next + (afterReturn && bytes[next] == '\n' ? 1 : 0) < complete;
  }

  /**
   * Goes through the line that starts at an index, and gives the index of its end. That needs no
   * check for the buffer's end, since a line end always comes first.
   */
  protected int split(int at) {
    while (bytes[at] != '\n' && bytes[at] != '\r') {
      at++;
    }
    return at;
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
          "%s:%s: the line is longer than the limit of %s MiB; is this %s?"
              .formatted(name, number + 1, Limits.LINE_BYTES >> 20, expected));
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

  public final boolean startsWith(int... prefix) {
    return has(lineStart, prefix);
  }

  /** The line without its end, cut to the length of a name. */
  public final String line() {
    return new String(bytes, lineStart, Math.min(next - 1 - lineStart, Limits.NAME_CHARS), UTF_8);
  }

  public final String quotedLine() {
    return excerpt(lineStart, next - 1);
  }

  protected final String excerpt(int start, int end) {
    String text = new String(bytes, start, Math.min(end - start, EXCERPT_BYTES), UTF_8);
    StringBuilder shown = new StringBuilder("'");
    text.chars().forEach(c -> shown.append(Character.isISOControl(c) ? ' ' : (char) c));
    return shown.append(end - start > EXCERPT_BYTES ? "...'" : "'").toString();
  }

  public final String position() {
    return name + ":" + number;
  }

  public final BadInputException refusal(String cause) {
    return new BadInputException(position() + ": " + cause);
  }
}
