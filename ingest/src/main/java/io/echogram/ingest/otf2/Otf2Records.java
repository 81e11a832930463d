package io.echogram.ingest.otf2;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.ingest.archive.ArchiveFiles;
import io.echogram.ingest.archive.ByteSource;
import io.echogram.ingest.archive.Damage;
import io.echogram.schemas.Limits;
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.file.Path;

/**
 * The framing of a definition or event file: chunks of records, made of fixed and compressed
 * numbers. It reads through a small buffer, so no length in the file decides an allocation.
 */
final class Otf2Records implements AutoCloseable {
  static final int LITTLE_ENDIAN = 0x42;
  static final int END_OF_FILE = 2;

  private static final int BIG_ENDIAN = 0x23;
  private static final int PADDING = 0;
  private static final int CHUNK_HEADER = 3;
  private static final int CHUNK_HEADER_BYTES = 18;
  private static final int ALL_SET = 0xff;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final Path path;
  private final ByteSource source;
  private final long chunkBytes;
  private final byte[] buffer;
  private int at;
  private int limit;
  private long bufferOffset;
  private long chunkEnd;
  private long bodyEnd;
  private boolean bigEndian;

  Otf2Records(Path path, long chunkBytes, ArchiveFiles files) {
    this.path = path;
    this.chunkBytes = chunkBytes;
    this.source = files.plain(path);
    this.buffer = files.newBuffer();
  }

  static boolean isChunkSize(long bytes) {
    return bytes > CHUNK_HEADER_BYTES && bytes <= Integer.MAX_VALUE;
  }

  String position() {
    return offset() == 0 ? path.toString() : path + ", byte " + offset();
  }

  /** The type of the next record. */
  int next() throws Damage {
    while (true) {
      if (bufferOffset + at >= chunkEnd) {
        startChunk();
      }
      int type = at < limit ? buffer[at++] & 0xff : u8();
      if (type != PADDING) {
        return type;
      }
      skipTo(chunkEnd);
    }
  }

  /** Reads a record's length. */
  void beginBody() throws Damage {
    long length = u8();
    if (length == ALL_SET) {
      length = fixed64();
    }
    long offset = bufferOffset + at;
    if (length < 0 || length > chunkEnd - offset) {
      throw Damage.unreadable(
          "a record of " + Long.toUnsignedString(length) + " bytes does not fit its chunk");
    }
    bodyEnd = offset + length;
  }

  /** Whether the body goes on; later versions of OTF2 add fields at the end. */
  boolean hasMore() {
    return offset() < bodyEnd;
  }

  /** Passes over unknown fields. Only then are the fields read known to be the record's own. */
  void endBody() throws Damage {
    if (bufferOffset + at != bodyEnd) {
      skipTo(bodyEnd);
    }
  }

  /** Checks that the body has room for a list of this length. */
  int count(long count) throws Damage {
    if (count < 0 || count > bodyEnd - offset()) {
      throw Damage.unreadable(
          "a list of " + Long.toUnsignedString(count) + " items does not fit its record");
    }
    return (int) count;
  }

  int u8() throws Damage {
    if (at == limit) {
      refill();
    }
    return buffer[at++] & 0xff;
  }

  long fixed64() throws Damage {
    return fixed(Long.BYTES);
  }

  /** A compressed number of 32 bits; -1 is "undefined". */
  int c32() throws Damage {
    return (int) compressed(Integer.BYTES);
  }

  /** A compressed number of 64 bits; -1 is "undefined". */
  long c64() throws Damage {
    return compressed(Long.BYTES);
  }

  long fixed(int bytes) throws Damage {
    long value = 0;
    int from = at;
    if (limit - from >= Long.BYTES) {
      value = (long) LONGS.get(buffer, from) & (-1L >>> (64 - 8 * bytes));
      at = from + bytes;
    } else {
      for (int i = 0; i < bytes; i++) {
        value |= (long) u8() << (8 * i);
      }
    }
    return bigEndian ? Long.reverseBytes(value) >>> (64 - 8 * bytes) : value;
  }

  /** A string, of which no more is kept than a name may have. */
  String text() throws Damage {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    for (int next = u8(); next != 0; next = u8()) {
      if (text.size() < Limits.NAME_CHARS) {
        text.write(next);
      }
    }
    return text.toString(UTF_8);
  }

  @Override
  public void close() {
    source.close();
  }

  private long compressed(int mostBytes) throws Damage {
    if (at == limit) {
      refill();
    }
    int bytes = buffer[at++] & 0xff;
    if (bytes == 0) {
      return 0;
    }
    if (bytes <= mostBytes) {
      return fixed(bytes);
    }
    if (bytes == ALL_SET) {
      return -1;
    }
    throw Damage.unreadable("a number claims to have " + bytes + " bytes");
  }

  private long offset() {
    return bufferOffset + at;
  }

  private void startChunk() throws Damage {
    skipTo(chunkEnd);
    int type = u8();
    int order = u8();
    if (type != CHUNK_HEADER || (order != LITTLE_ENDIAN && order != BIG_ENDIAN)) {
      throw Damage.unreadable("a chunk does not begin with a header");
    }
    bigEndian = order == BIG_ENDIAN;
    skipTo(chunkEnd + CHUNK_HEADER_BYTES);
    chunkEnd += chunkBytes;
  }

  private void skipTo(long offset) throws Damage {
    if (offset < offset()) {
      throw Damage.unreadable("a record's fields run past its end");
    }
    while (offset > bufferOffset + limit) {
      refill();
    }
    at = (int) (offset - bufferOffset);
  }

  private void refill() throws Damage {
    bufferOffset += limit;
    at = 0;
    limit = 0;
    int count = source.read(buffer);
    if (count < 0) {
      throw Damage.cutOff("it has no end mark");
    }
    limit = count;
  }
}
