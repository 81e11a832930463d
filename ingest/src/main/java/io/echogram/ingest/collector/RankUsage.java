package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Limits;
import io.echogram.schemas.Usage;
import io.echogram.schemas.Values;
import io.echogram.schemas.anomaly.CollectorAnomalies;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** Tells the sink a rank's readings of its processors, CPU time and memory. */
final class RankUsage implements ThreadStream.Player {
  /** A job's, each defined when it is first read. */
  static final class Variables {
    private final TraceSink sink;
    private final Map<String, Integer> ids = new HashMap<>();

    Variables(TraceSink sink) {
      this.sink = sink;
    }

    private int seconds(String name) {
      return ids.computeIfAbsent(
          name, first -> sink.variable(name, "s", TraceSink.VariableKind.ACCUMULATED));
    }

    private int bytes(String name) {
      return ids.computeIfAbsent(
          name, first -> sink.variable(name, "bytes", TraceSink.VariableKind.LEVEL));
    }
  }

  private static final int THREADS_AT = 32;
  private static final int THREAD_BYTES = 24;

  private record Totals(long time, long cpu, long starved) {}

  private final MpiRank rank;
  private final String node;
  private final Variables variables;
  private final LongUnaryOperator clock;
  private final TraceSink sink;
  private final Map<Integer, Totals> threads = new HashMap<>();
  private long before = Values.UNKNOWN;

  RankUsage(MpiRank rank, String node, Variables variables, LongUnaryOperator clock) {
    this.rank = rank;
    this.node = node;
    this.variables = variables;
    this.clock = clock;
    sink = rank.job.sink;
  }

  @Override
  public long stamp(RecordView record) {
    return record.time();
  }

  @Override
  public void accept(RecordView record) throws Damage {
    if (record.kind() == RecordView.USAGE) {
      read(record);
    } else if (record.kind() == RecordView.SAMPLING) {
      sink.anomaly(CollectorAnomalies.NOT_SAMPLED, record.texts(RecordView.HEAD_BYTES, 1).get(0));
    } else if (record.kind() == RecordView.PROCESSORS) {
      long[] words =
          IntStream.range(1, record.size() / Long.BYTES)
              .mapToLong(at -> record.i64(at * Long.BYTES))
              .toArray();
      sink.runsOn(rank.container, node, ranges(BitSet.valueOf(words)));
    }
  }

  /** Readings go on whatever the threads do. */
  @Override
  public long latest() {
    return Values.UNKNOWN;
  }

  @Override
  public void finish() {}

  /** As in "0-3,8". */
  private static String ranges(BitSet cpus) {
    StringJoiner text = new StringJoiner(",");
    for (int first = cpus.nextSetBit(0); first >= 0; ) {
      int end = cpus.nextClearBit(first);
      text.add(end == first + 1 ? Integer.toString(first) : first + "-" + (end - 1));
      first = cpus.nextSetBit(end);
    }
    return text.toString();
  }

  private void read(RecordView record) throws Damage {
    long time = clock.applyAsLong(record.time());
    if (time < before || time > Limits.TIME_NS || time < -Limits.TIME_NS) {
      throw Damage.unreadable("a time is earlier than the one before it, or beyond 126 years");
    }
    level(Usage.MEMORY, time, record.i64(16));
    level(Usage.MEMORY_LEFT, time, record.i64(24));
    for (int at = THREADS_AT; at + THREAD_BYTES <= record.size(); at += THREAD_BYTES) {
      int thread = record.i32(at);
      Totals now = new Totals(time, record.i64(at + 8), record.i64(at + 16));
      Totals last = threads.put(thread, now);
      // A thread that is left out of a reading has not run since the one before.
      if (before != Values.UNKNOWN && (last == null || last.time < before)) {
        count(
            thread,
            last == null
                ? new Totals(before, 0, Math.min(0, now.starved))
                : new Totals(before, last.cpu, last.starved));
      }
      count(thread, now);
    }
    before = time;
  }

  private void level(String name, long time, long bytes) {
    if (bytes >= 0) {
      sink.reading(rank.container, Values.NONE, variables.bytes(name), time, (double) bytes);
    }
  }

  private void count(int thread, Totals totals) {
    int lane = rank.lane(thread);
    sink.reading(
        rank.container, lane, variables.seconds(Usage.CPU_TIME), totals.time, totals.cpu / 1e9);
    if (totals.starved >= 0) {
      sink.reading(
          rank.container,
          lane,
          variables.seconds(Usage.STARVED_TIME),
          totals.time,
          totals.starved / 1e9);
    }
  }
}
