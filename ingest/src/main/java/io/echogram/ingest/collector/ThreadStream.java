package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.EventFile;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One of a rank's files, as the merge plays it: in one round, or in one for each time that it has
 * grown.
 */
final class ThreadStream implements EventFile {
  /** What tells the sink a file's records. */
  interface Player {
    /** The stamp of the next record, which must have one. */
    long stamp(RecordView record);

    void accept(RecordView record) throws Damage;

    /** The time up to which it has told what a thread did; UNKNOWN if it has told nothing. */
    long latest();

    /** No more records will come. */
    void finish();
  }

  /** How far a rank without threads may run ahead of the others, which spares most switches. */
  private static final int LEAD_RECORDS = 256;

  private static final long LEAD_NS = 5_000_000;

  final Player player;

  /** Why the rest of it cannot be read, if so. */
  @Nullable String loss;

  private final RecordFile file;
  private final LongUnaryOperator clock;
  private long lastStamp;
  private boolean alone;

  ThreadStream(RecordFile file, Player player, LongUnaryOperator clock) {
    this.file = file;
    this.player = player;
    this.clock = clock;
  }

  void allow(Rounds.Extent extent) {
    file.allow(extent.length());
    lastStamp = extent.lastStamp();
    alone = extent.alone();
  }

  long offset() {
    return file.offset();
  }

  @Override
  public void open() {}

  @Override
  public long advance(long until) throws Damage {
    int lead = alone ? LEAD_RECORDS : 0;
    for (RecordView record = file.peek(); record != null; record = file.peek()) {
      if (record.hasTime()) {
        long stamp = player.stamp(record);
        if (stamp > lastStamp) {
          break;
        }
        long time = Math.min(clock.applyAsLong(stamp), END - 1);
        if (time > until && (lead-- <= 0 || time - LEAD_NS > until)) {
          return time;
        }
      }
      player.accept(record);
      file.pass();
    }
    return END;
  }

  @Override
  public void release() {
    file.release();
  }

  @Override
  public void ended(@Nullable String why) {
    loss = why;
  }

  @Override
  public String position() {
    return file.position();
  }
}
