package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.EventFile;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One thread's file, as the merge plays it: in one round, or in one for each time that it has
 * grown.
 */
final class ThreadStream implements EventFile {
  /** How far a rank without threads may run ahead of the others, which spares most switches. */
  private static final int LEAD_RECORDS = 256;

  private static final long LEAD_NS = 5_000_000;

  final MpiThread thread;

  /** Why the rest of it cannot be read, if so. */
  @Nullable String loss;

  private final RecordFile file;
  private final LongUnaryOperator clock;
  private long lastStamp;
  private boolean alone;

  ThreadStream(RecordFile file, MpiThread thread, LongUnaryOperator clock) {
    this.file = file;
    this.thread = thread;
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
        long stamp = thread.stamp(record);
        if (stamp > lastStamp) {
          break;
        }
        long time = Math.min(clock.applyAsLong(stamp), END - 1);
        if (time > until && (lead-- <= 0 || time - LEAD_NS > until)) {
          return time;
        }
      }
      thread.accept(record);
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
