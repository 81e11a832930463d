package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import io.echogram.schemas.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The start of one thread's file. docs/collector-format.md says what each field means. */
record FileHeader(
    Path path,
    int version,
    int rank,
    int ranks,
    int thread,
    long length,
    long latest,
    int state,
    int error,
    long stateTime,
    boolean locked,
    int nodeRanks,
    int nodes,
    long origin,
    Comparison first,
    Comparison last,
    String node,
    String machine,
    String library,
    String program,
    int inode,
    int threads) {
  /**
   * At its time, the rank's clock plus the offset is rank 0's. A time of 0 means that none was
   * made.
   */
  record Comparison(long time, long offset, long error) {}

  static final int BYTES = 512;

  static final int RUNNING = 0;
  static final int EXITED = 1;
  static final int AT_LIMIT = 2;

  private static final int VERSION = 3;
  private static final byte[] MAGIC = "ECHOGRAM".getBytes(StandardCharsets.US_ASCII);

  /** Null for a file that is still being made, or was killed at that. */
  static @Nullable FileHeader read(Path path) throws Damage {
    ByteBuffer in;
    try (InputStream file = Files.newInputStream(path)) {
      in = ByteBuffer.wrap(file.readNBytes(BYTES)).order(ByteOrder.LITTLE_ENDIAN);
    } catch (IOException e) {
      throw Damage.unreadable("the file cannot be read: " + e);
    }
    if (in.limit() == 0 || (in.limit() == BYTES && in.getLong(0) == 0)) {
      return null;
    } else if (in.limit() < BYTES) {
      throw Damage.cutOff("it ends within its header");
    } else if (!in.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))) {
      throw Damage.unreadable("it is not a file of the collector's");
    } else if (in.getInt(8) < 1 || in.getInt(8) > VERSION) {
      throw Damage.unreadable(
          "it has format " + in.getInt(8) + ", and this Echogram knows only 1 to " + VERSION);
    }
    FileHeader header =
        new FileHeader(
            path,
            in.getInt(8),
            in.getInt(12),
            in.getInt(16),
            in.getInt(20) == -1 ? Folder.Entry.USAGE : in.getInt(20),
            in.getLong(24),
            in.getLong(32),
            in.getInt(40),
            in.getInt(44),
            in.getLong(48),
            in.getInt(56) != 0,
            in.getInt(60),
            in.getInt(68),
            in.getLong(72),
            comparison(in, 80),
            comparison(in, 104),
            text(in, 128, 128),
            text(in, 256, 40),
            text(in, 296, in.getInt(8) == 1 ? 208 : 144),
            in.getInt(8) == 1 ? "" : text(in, 440, 64),
            in.getInt(504),
            in.getInt(508));
    if (header.ranks > Limits.CONTAINERS
        || header.rank < 0
        || header.rank >= header.ranks
        || !path.endsWith(Folder.name(header.rank, header.thread))) {
      throw Damage.unreadable(
          "its header says that it is rank "
              + header.rank
              + " of "
              + header.ranks
              + ", thread "
              + header.thread);
    }
    return header;
  }

  /** Whether the clocks were not compared, so that the offset is that of the time of day. */
  boolean isByWallClock() {
    return first.error < 0;
  }

  /** When the launch began, on the rank's own clock. */
  long start() {
    return isByWallClock() ? first.time : origin - first.offset;
  }

  boolean isOfJob(FileHeader other) {
    return ranks == other.ranks && origin == other.origin;
  }

  /**
   * From the rank's stamps to the run's time.
   *
   * @param drift whether to use the last comparison too, if there is one
   */
  LongUnaryOperator clock(long zero, boolean drift) {
    long shift = first.offset - zero;
    // A change that the comparisons' own errors can account for is not drift.
    if (!drift
        || last.time <= first.time
        || Math.abs(last.offset - first.offset) <= first.error + last.error) {
      return stamp -> stamp + shift;
    }
    double slope = (double) (last.offset - first.offset) / (last.time - first.time);
    return stamp -> stamp + shift + Math.round(slope * (double) (stamp - first.time));
  }

  /** Whether its process still holds the file, which only that process's own machine can tell. */
  boolean isHeld() {
    try (FileChannel file = FileChannel.open(path)) {
      return locked && file.tryLock(0, Long.MAX_VALUE, true) == null;
    } catch (IOException | OverlappingFileLockException e) {
      return false;
    }
  }

  /** Whether it was written on this machine, since that was last started. */
  boolean isLocal() {
    return machine.equals(Machine.ID);
  }

  /**
   * Whether its process is known to be gone. A copy of a running rank's file has no lock either.
   */
  boolean isOrphaned() {
    try {
      return locked
          && isLocal()
          && ((Number) Files.getAttribute(path, "unix:ino")).intValue() == inode
          && !isHeld();
    } catch (IOException e) {
      return false;
    }
  }

  /** Whether its process may still be running, as far as this machine can tell. */
  boolean mayRun() {
    return state == RUNNING && (!locked || !isLocal() || isHeld());
  }

  private static Comparison comparison(ByteBuffer in, int at) {
    return new Comparison(in.getLong(at), in.getLong(at + 8), in.getLong(at + 16));
  }

  private static String text(ByteBuffer in, int at, int size) {
    return StandardCharsets.UTF_8
        .decode(in.slice(at, size))
        .toString()
        .split("\0", 2)[0]
        .replaceAll("\\p{Cc}+", " ");
  }
}
