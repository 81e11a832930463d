package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import io.echogram.schemas.Limits;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;

/** A movable window on one of the collector's records. docs/collector-format.md has the layouts. */
final class RecordView {
  static final int SITE = 1;
  static final int COMMUNICATOR = 2;
  static final int ENTER = 3;
  static final int LEAVE = 4;
  static final int POLLS = 5;
  static final int CHECKS = 6;
  static final int FAULT = 7;
  static final int AGAIN = 8;
  static final int SAMPLING = 9;
  static final int MODULE = 10;
  static final int FRAME = 11;
  static final int PYTHON_FRAME = 12;
  static final int STACKED_SITE = 13;
  static final int SAMPLE = 14;
  static final int BLOCKED = 15;
  static final int PYTHON_STACK = 16;
  static final int THREAD_END = 17;
  static final int USAGE = 18;
  static final int PROCESSORS = 19;
  static final int ACCESSES = 20;

  static final int HEAD_BYTES = 8;
  static final int CALL_BYTES = 16;

  private static final int[] LEAST_BYTES = {
    HEAD_BYTES,
    40,
    24,
    CALL_BYTES,
    CALL_BYTES,
    24,
    HEAD_BYTES,
    16,
    8,
    8,
    40,
    32,
    24,
    24,
    16,
    24,
    8,
    16,
    32
  };

  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private int start;
  private int size;

  /** The size of the record that begins at an offset. */
  static int size(ByteBuffer bytes, int at) throws Damage {
    int word = bytes.getInt(at);
    int size = (word >>> 8) * Long.BYTES;
    int kind = word & 0xFF;
    if (kind == 0 || size < (kind < LEAST_BYTES.length ? LEAST_BYTES[kind] : HEAD_BYTES)) {
      throw Damage.unreadable("a record of kind " + kind + " cannot have " + size + " bytes");
    }
    return size;
  }

  /**
   * @param littleEndian holds the whole record
   */
  RecordView at(ByteBuffer littleEndian, int start, int size) {
    bytes = littleEndian;
    this.start = start;
    this.size = size;
    return this;
  }

  int kind() {
    return bytes.get(start) & 0xFF;
  }

  int number() {
    return i32(4);
  }

  int size() {
    return size;
  }

  /** Definitions have none, and are due as soon as they are reached. */
  boolean hasTime() {
    return switch (kind()) {
      case ENTER, LEAVE, POLLS, AGAIN, SAMPLE, BLOCKED, THREAD_END, USAGE -> true;
      default -> false;
    };
  }

  long time() {
    return kind() == SAMPLE ? (i64(HEAD_BYTES) >>> Character.SIZE) * 1000 : i64(HEAD_BYTES);
  }

  int u16(int offset) {
    return bytes.getChar(start + offset);
  }

  int i32(int offset) {
    return bytes.getInt(start + offset);
  }

  long i64(int offset) {
    return bytes.getLong(start + offset);
  }

  /** So many texts from an offset on. Those that the record lacks are empty. */
  List<String> texts(int offset, int count) {
    String[] found =
        new String(bytes.array(), start + offset, size - offset, StandardCharsets.UTF_8)
            .split("\0", count + 1);
    return IntStream.range(0, count)
        .mapToObj(index -> index < found.length ? found[index] : "")
        .map(text -> text.substring(0, Math.min(text.length(), Limits.NAME_CHARS)))
        .toList();
  }
}
