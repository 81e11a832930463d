package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads one thread's records, up to a length that can be raised. It holds no descriptor between
 * reads.
 */
final class RecordFile {
  private final Path first;
  private final Segments segments;
  private final int bufferBytes;
  private final RecordView record = new RecordView();
  private ByteBuffer buffer = ByteBuffer.allocate(0);
  private long offset = FileHeader.BYTES;
  private long length;

  /** The present segment, and the offset at which it begins. */
  private Path path;

  private long base;

  RecordFile(Path path, int bufferBytes, Segments segments) {
    first = path;
    this.segments = segments;
    this.path = path;
    this.bufferBytes = bufferBytes;
  }

  void allow(long length) {
    this.length = length;
  }

  long offset() {
    return offset;
  }

  String position() {
    return path + ", byte " + (offset - base);
  }

  /** The next record, which stays the next until {@link #pass}; null at the length. */
  @Nullable RecordView peek() throws Damage {
    if (offset >= length) {
      return null;
    }
    need(RecordView.HEAD_BYTES);
    int size = RecordView.size(buffer, buffer.position());
    need(size);
    return record.at(buffer, buffer.position(), size);
  }

  void pass() {
    offset += record.size();
    buffer.position(buffer.position() + record.size());
  }

  /** Gives back the buffer. */
  void release() {
    buffer = ByteBuffer.allocate(0);
  }

  private void need(int bytes) throws Damage {
    if (buffer.remaining() >= bytes) {
      return;
    }
    if (bytes > length - offset) {
      throw Damage.unreadable("a record runs past the file's end");
    }
    if (path.toFile().length() == offset - base && Files.exists(Segments.at(first, offset))) {
      segments.passed(path, offset - base, base == 0);
      path = Segments.at(first, offset);
      base = offset;
    }
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      long there = Math.min(length, base + file.length()) - offset;
      if (there < bytes) {
        throw Damage.cutOff("it is shorter than its header says");
      }
      int count = (int) Math.min(there, Math.max(bytes, bufferBytes));
      buffer =
          buffer.capacity() >= count
              ? buffer
              : ByteBuffer.allocate(count).order(ByteOrder.LITTLE_ENDIAN);
      file.seek(offset - base);
      file.readFully(buffer.array(), 0, count);
      buffer.clear().limit(count);
    } catch (Damage e) {
      throw e;
    } catch (IOException e) {
      throw Damage.unreadable("the file cannot be read: " + e.getMessage());
    }
  }
}
