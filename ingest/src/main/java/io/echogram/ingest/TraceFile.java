package io.echogram.ingest;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Limits;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The bytes of a file, unpacked if they are gzip, whatever the file is called. */
final class TraceFile extends InputStream {
  private static final byte[] GZIP_MAGIC = {0x1F, (byte) 0x8B};

  private final Path path;
  private final long size;
  private final PushbackInputStream stored;
  private @Nullable InputStream content;
  private long storedBytes;
  private long contentBytes;

  TraceFile(Path path) throws IOException {
    if (!Files.exists(path)) {
      throw new BadInputException(path + ": no such file");
    }
    if (Files.isDirectory(path)) {
      throw new BadInputException(path + ": this is a folder, not a trace");
    }
    if (!Files.isReadable(path)) {
      throw new BadInputException(path + ": no permission to read it");
    }
    this.path = path;
    size = Files.size(path);
    stored = new PushbackInputStream(new Counted(new FileInputStream(path.toFile())), 2);
  }

  double progress() {
    return size == 0 ? Double.NaN : Math.min(1, (double) storedBytes / size);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (content == null) {
      byte[] magic = stored.readNBytes(2);
      stored.unread(magic);
      content = Arrays.equals(magic, GZIP_MAGIC) ? new GZIPInputStream(stored, 1 << 16) : stored;
    }
    int count = content.read(into, offset, length);
    contentBytes += Math.max(count, 0);
    if (contentBytes > Limits.COMPRESSION_GRACE_BYTES
        && contentBytes / Limits.COMPRESSION_RATIO > storedBytes) {
      throw new BadInputException(
          "%s: it unpacks to more than the limit of %s times its size; if it is a trace, gunzip it"
              .formatted(path, Limits.COMPRESSION_RATIO));
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    (content == null ? stored : content).close();
  }

  private final class Counted extends FilterInputStream {
    Counted(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = in.read(into, offset, length);
      storedBytes += Math.max(count, 0);
      return count;
    }
  }
}
