package io.echogram.ingest.collector;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Source;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A follower's notes of how much of each file it took at a time. The order of a run's events
 * depends on that, and a run can be resumed only by the same order. So a follower that is started
 * again first repeats the rounds of the one before.
 */
final class Rounds implements Closeable {
  /**
   * How far to read one file in a round.
   *
   * @param lastStamp later records are left, though they lie within the length
   * @param alone whether it is its rank's only one
   */
  record Extent(Folder.Entry file, long length, long lastStamp, boolean alone) {}

  private static final int VERSION = 1;
  private static final int EXTENT_BYTES = 25;

  private final RandomAccessFile file;

  Rounds(Path path) throws IOException {
    file = new RandomAccessFile(path.toFile(), "rw");
    if (file.length() < Integer.BYTES) {
      file.writeInt(VERSION);
    } else if (file.readInt() != VERSION) {
      file.close();
      throw new BadInputException(path + ": a later Echogram has followed this run");
    }
  }

  /** Where the follower of one source of a run keeps its notes. */
  static Path path(Folder folder, String run, Source source) {
    byte[] follower = (run + "\0" + source.id()).getBytes(StandardCharsets.UTF_8);
    return folder.path().resolve(UUID.nameUUIDFromBytes(follower) + ".rounds");
  }

  /** The next round of an earlier follower; empty when there are no more. */
  List<Extent> repeat() throws IOException {
    long start = file.getFilePointer();
    long count = file.length() - start < Integer.BYTES ? 0 : file.readInt();
    if (count <= 0 || count * EXTENT_BYTES > file.length() - file.getFilePointer()) {
      // It was killed while it wrote this one, and so never acted on it.
      file.setLength(start);
      return List.of();
    }
    ByteBuffer in = ByteBuffer.allocate((int) count * EXTENT_BYTES);
    file.readFully(in.array());
    return Stream.generate(
            () ->
                new Extent(
                    new Folder.Entry(in.getInt(), in.getInt()),
                    in.getLong(),
                    in.getLong(),
                    in.get() != 0))
        .limit(count)
        .toList();
  }

  /** Gives the bytes that it has written. */
  int note(List<Extent> round) throws IOException {
    ByteBuffer out =
        ByteBuffer.allocate(Integer.BYTES + round.size() * EXTENT_BYTES).putInt(round.size());
    round.forEach(
        each ->
            out.putInt(each.file.rank())
                .putInt(each.file.thread())
                .putLong(each.length)
                .putLong(each.lastStamp)
                .put((byte) (each.alone ? 1 : 0)));
    file.write(out.array());
    return out.capacity();
  }

  /** Frees the notes of a run that can no longer be resumed. */
  void forget() throws IOException {
    file.setLength(Integer.BYTES);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
