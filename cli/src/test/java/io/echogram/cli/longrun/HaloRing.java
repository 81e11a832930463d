package io.echogram.cli.longrun;

import io.echogram.ingest.record.BatchSink;
import io.echogram.ingest.record.Recording;
import io.echogram.ingest.record.RunOptions;
import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Source;
import io.echogram.schemas.Values;
import java.util.Comparator;
import java.util.Map;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Four ranks in a ring, as a recorder would tell them. In each step a rank works, starts a large
 * send to the next and a receive from the one before, and waits for both. So it waits until both
 * neighbours have done their work, for a late sender or a late receiver.
 */
final class HaloRing implements TraceReader {
  static final int RANKS = 4;
  static final long STEP_NS = 1_000_000_000;
  static final long BYTES = 100_000;

  private static final long LATENCY_NS = 1000;

  private final int steps;
  private final IntPredicate told;
  private final IntConsumer afterStep;
  private long waitedNs;

  /**
   * @param told which ranks this source has
   */
  HaloRing(int steps, IntPredicate told, IntConsumer afterStep) {
    this.steps = steps;
    this.told = told;
    this.afterStep = afterStep;
  }

  /** Of all ranks, in the steps so far. */
  long waitedNs() {
    return waitedNs;
  }

  void feed(String run, Source source, BatchSink sink, int batchRows) {
    new Recording(new RunOptions(run, "ring", 0, null, Map.of(), 0, batchRows, source, null))
        .read(this, sink, none -> {});
  }

  @Override
  public void read(TraceSink sink) {
    int[] ranks = new int[RANKS];
    int[] lanes = new int[RANKS];
    // Each source meets the ranks in another order, and so has other ids.
    for (int rank :
        IntStream.range(0, RANKS).boxed().sorted(Comparator.comparing(told::test)).toList()) {
      ranks[rank] = sink.container("rank-" + rank, "process", Values.NONE, 0);
      sink.rank(ranks[rank], rank);
      lanes[rank] = told.test(rank) ? sink.lane(ranks[rank], "main") : Values.NONE;
    }
    int solve = sink.site("solve", "ring.c:1");
    int isend = sink.site("MPI_Isend", "ring.c:2");
    int waitall = sink.site("MPI_Waitall", "ring.c:3");
    Random random = new Random(1);
    for (int step = 0; step < steps; step++) {
      long start = step * STEP_NS;
      long[] ready = random.longs(RANKS, start + STEP_NS / 10, start + STEP_NS / 2).toArray();
      for (int rank = 0; rank < RANKS; rank++) {
        int next = (rank + 1) % RANKS;
        int before = (rank + RANKS - 1) % RANKS;
        long all = Math.max(ready[rank], Math.max(ready[next], ready[before]));
        waitedNs += all - ready[rank];
        if (!told.test(rank)) {
          continue;
        }
        int lane = lanes[rank];
        sink.enter(lane, solve, start);
        sink.leave(lane, ready[rank]);
        sink.enter(lane, isend, ready[rank]);
        End send = address(sink.send(ranks[rank], lane, ready[rank]), ranks[next]);
        send.awaited = true;
        sink.emit(send);
        sink.leave(lane, ready[rank]);
        sink.enter(lane, waitall, ready[rank]);
        End receive = address(sink.receive(ranks[rank], lane, all + LATENCY_NS), ranks[before]);
        receive.posted = ready[rank];
        sink.emit(receive);
        sink.completed(send, sink.completing(lane, all + LATENCY_NS));
        sink.leave(lane, all + LATENCY_NS);
      }
      afterStep.accept(step + 1);
    }
  }

  private static End address(End end, int peer) {
    end.peer = peer;
    end.tag = 0;
    end.bytes = BYTES;
    return end;
  }

  @Override
  public double progress() {
    return Double.NaN;
  }

  @Override
  public String position() {
    return "ring";
  }

  @Override
  public void close() {}
}
