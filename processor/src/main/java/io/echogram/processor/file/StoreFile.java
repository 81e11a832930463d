package io.echogram.processor.file;

import io.echogram.processor.store.Partition;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.BiConsumer;

/** A copy of a store's keys and values in one file, each after its length. */
final class StoreFile {
  /** "ECHOKPT" and the version. */
  private static final long MAGIC = 0x4543484F4B505401L;

  private static final int END = -1;

  private StoreFile() {}

  /** Replaces the file in one step, by the store as it is at one moment. */
  static void write(Partition store, Path file) throws IOException {
    Path part = file.resolveSibling(file.getFileName() + ".part");
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(part)))) {
      out.writeLong(MAGIC);
      store.scan(new byte[0], (key, value) -> write(key, out) && write(value, out));
      out.writeInt(END);
    }
    Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
  }

  static void read(Path file, BiConsumer<byte[], byte[]> visitor) throws IOException {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      if (in.readLong() != MAGIC) {
        throw new IOException("it is damaged, or of a later Echogram");
      }
      for (int length = in.readInt(); length != END; length = in.readInt()) {
        visitor.accept(read(length, in), read(in.readInt(), in));
      }
    }
  }

  private static boolean write(byte[] bytes, DataOutputStream out) {
    try {
      out.writeInt(bytes.length);
      out.write(bytes);
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] read(int length, DataInputStream in) throws IOException {
    byte[] bytes = in.readNBytes(Math.max(0, length));
    if (bytes.length != length) {
      throw new IOException("it is damaged or cut off");
    }
    return bytes;
  }
}
