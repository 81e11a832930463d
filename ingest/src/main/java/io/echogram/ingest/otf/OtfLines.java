package io.echogram.ingest.otf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.ingest.archive.ArchiveFiles;
import io.echogram.ingest.archive.ByteSource;
import io.echogram.ingest.archive.Damage;
import io.echogram.schemas.Limits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The lines of an OTF file and the tokens of the current one. Upper case is a keyword and lower
 * case a hexadecimal number, so tokens need nothing between them.
 */
final class OtfLines implements AutoCloseable {
  static final int END_OF_LINE = -1;

  private final Path path;
  private final ByteSource source;
  private final boolean mustEndLines;
  private final byte[] buffer;
  private int bufferAt;
  private int bufferLimit;
  private long number;

  // The current line: in the buffer, or in an array of its own if it spans two reads.
  private byte[] line;
  private int at;
  private int end;

  OtfLines(Path path, ArchiveFiles files, boolean mustEndLines) {
    this.path = path;
    this.source = path.toString().endsWith(".z") ? files.inflated(path) : files.plain(path);
    this.mustEndLines = mustEndLines;
    this.buffer = files.newBuffer();
    this.line = buffer;
  }

  /** The file itself, or else its compressed form if that exists. */
  static Path stored(Path plain) {
    Path compressed = plain.resolveSibling(plain.getFileName() + ".z");
    return !Files.exists(plain) && Files.exists(compressed) ? compressed : plain;
  }

  /** A keyword as {@link #keyword} gives it. */
  static long code(String keyword) {
    return keyword.chars().asLongStream().reduce(0, (code, letter) -> code * 131 + letter);
  }

  String position() {
    return number == 0 ? path.toString() : path + ":" + number;
  }

  /** Moves to the next line that is not blank. */
  boolean next() throws Damage {
    do {
      if (!nextLine()) {
        return false;
      }
      if (number == 1 && end - at >= 3 && line[at] == (byte) 0xef && line[at + 1] == (byte) 0xbb) {
        at += 3; // a byte order mark
      }
    } while (peek() == END_OF_LINE);
    return true;
  }

  /** The first character of the next token. */
  int peek() {
    for (; at < end; at++) {
      byte next = line[at];
      if (next != ' ' && next != '\t' && next != '\r') {
        return next & 0xff;
      }
    }
    return END_OF_LINE;
  }

  boolean take(char expected) {
    boolean found = peek() == expected;
    if (found) {
      at++;
    }
    return found;
  }

  boolean atNumber() {
    int next = peek();
    return (next >= '0' && next <= '9') || (next >= 'a' && next <= 'f');
  }

  long keyword() throws Damage {
    int first = peek();
    if (first < 'A' || first > 'Z') {
      throw expected("a keyword");
    }
    long code = 0;
    for (; at < end && line[at] >= 'A' && line[at] <= 'Z'; at++) {
      code = code * 131 + line[at];
    }
    return code;
  }

  long number() throws Damage {
    if (!atNumber()) {
      throw expected("a hexadecimal number in lower case");
    }
    byte[] line = this.line;
    long value = 0;
    int i = at;
    for (; i < end; i++) {
      int digit = line[i];
      if (digit >= '0' && digit <= '9') {
        digit -= '0';
      } else if (digit >= 'a' && digit <= 'f') {
        digit -= 'a' - 10;
      } else {
        break;
      }
      if (value >>> 60 != 0) {
        throw Damage.unreadable("a number has more than 64 bits");
      }
      value = (value << 4) | digit;
    }
    at = i;
    return value;
  }

  /** The numbers up to the next keyword, with a comma after each but perhaps the last. */
  long[] list() throws Damage {
    long[] numbers = new long[8];
    int count = 0;
    while (atNumber()) {
      if (count == Limits.CONTAINERS) {
        throw Damage.unreadable("a list has more than " + Limits.CONTAINERS + " members");
      }
      if (count == numbers.length) {
        numbers = Arrays.copyOf(numbers, 2 * count);
      }
      numbers[count++] = number();
      take(',');
    }
    return Arrays.copyOf(numbers, count);
  }

  /** A quoted string, of which no more is kept than a name may have. */
  String text() throws Damage {
    if (!take('"')) {
      throw expected("a quoted string");
    }
    int start = at;
    while (at < end && line[at] != '"') {
      at++;
    }
    int length = at - start;
    if (!take('"')) {
      throw expected("a closing quote");
    }
    return new String(line, start, Math.min(length, Limits.NAME_CHARS), UTF_8);
  }

  /** Checks that the line has no more tokens, and lets go of it. */
  void finish() throws Damage {
    if (peek() != END_OF_LINE) {
      throw expected("the end of the line");
    }
    line = buffer;
  }

  Damage expected(String what) {
    int next = peek();
    String found = next > ' ' && next < 127 ? "'" + (char) next + "'" : "byte " + next;
    return Damage.unreadable(
        "expected " + what + ", found " + (next == END_OF_LINE ? "the end of the line" : found));
  }

  @Override
  public void close() {
    source.close();
  }

  private boolean nextLine() throws Damage {
    int stop = lineEnd();
    if (stop == bufferLimit) {
      return joinLine();
    }
    line = buffer;
    at = bufferAt;
    end = stop;
    bufferAt = stop + 1;
    number++;
    return true;
  }

  private int lineEnd() {
    byte[] buffer = this.buffer;
    int stop = bufferAt;
    while (stop < bufferLimit && buffer[stop] != '\n') {
      stop++;
    }
    return stop;
  }

  private boolean joinLine() throws Damage {
    line = new byte[64];
    at = 0;
    end = 0;
    while (true) {
      int stop = lineEnd();
      append(stop - bufferAt);
      if (stop < bufferLimit) {
        bufferAt = stop + 1;
        number++;
        return true;
      }
      bufferAt = 0;
      bufferLimit = Math.max(0, source.read(buffer));
      if (bufferLimit == 0) {
        if (peek() == END_OF_LINE) {
          return false;
        }
        number++;
        if (mustEndLines) {
          throw Damage.cutOff("its last line has no line end");
        }
        return true;
      }
    }
  }

  private void append(int count) throws Damage {
    if (end + count > Limits.LINE_BYTES) {
      number++;
      throw Damage.unreadable("the line is longer than " + (Limits.LINE_BYTES >> 20) + " MiB");
    }
    if (end + count > line.length) {
      line = Arrays.copyOf(line, Math.max(end + count, 2 * line.length));
    }
    System.arraycopy(buffer, bufferAt, line, end, count);
    end += count;
  }
}
