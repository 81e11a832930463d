package io.echogram.ingest.stack;

import com.carrotsearch.hppc.LongObjectHashMap;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells a sink one thread's timed calls, and around and between them its sampled functions, as
 * calls like any other.
 *
 * <p>The stretch between two timed calls is known exactly, and samples only divide it. In a long
 * stretch, each sample gets the time up to the next. Short stretches, and the ends of long ones,
 * share a {@link Pool} with all that lie between the same two calls, so a function that takes 0.1
 * ms each time gets its share too.
 *
 * <p>All must come in time order, except that samples may come before the polls that they lie
 * among. Times of calls reach the sink as they are.
 */
public final class SampledThread {
  /** Samples are held back for longer than polls are counted together. */
  private static final long HELD_NS = 250_000_000;

  /** So small a part of a stretch is not worth a row of its own. */
  private static final int SLIVER = 16;

  /**
   * A stretch this short between two calls of one function counts as that function's, with or
   * without samples. A loop of MPI_Isend would otherwise have twice the rows.
   */
  private static final long BRIEF_NS = 1000;

  private record Sample(Stack stack, @Nullable String line, long time, long weight) {}

  private record Block(Stack callers, int site, long time) {}

  private final TraceSink sink;
  private final int lane;
  private final Stack empty;
  private final IntSupplier computing;
  private final LongObjectHashMap<Pool> pools = new LongObjectHashMap<>(1);
  private final List<Sample> held = new ArrayList<>();
  private OpenFrames frames;
  private boolean allFramed;

  /** A block that is not entered until it is known which of its callers stay around it. */
  private @Nullable Block block;

  /** How many calls are open inside which nothing is sampled. */
  private int calls;

  /** Up to when the sink has been told. */
  private long told = Values.UNKNOWN;

  /** Up to when samples count by their weights, and not by the time up to the next. */
  private long weighedUntil = Long.MIN_VALUE;

  /** Where the present stretch began: the stack, and with the call a key for the pools. */
  private Stack since;

  private long sinceKey;

  /**
   * @param empty what all stacks that it is told grow from
   * @param computing gives the sampled site of {@link io.echogram.schemas.Callers#COMPUTING}
   */
  public SampledThread(TraceSink sink, int lane, Stack empty, IntSupplier computing) {
    this.sink = sink;
    this.lane = lane;
    this.empty = empty;
    this.computing = computing;
    frames = new OpenFrames(sink, lane, null, empty);
    since = empty;
  }

  /** For a {@link TraceSink#worker}, whose work would be idling if it lay outside all frames. */
  public void frameAllWork() {
    allFramed = true;
  }

  /**
   * The thread was seen running.
   *
   * @param line {@code FILE:LINE} in the innermost function, if known
   * @param weight its CPU time since the timer last fired, in or outside MPI
   */
  public void sample(Stack stack, @Nullable String line, long time, long weight) {
    if (calls > 0) {
      return;
    }
    enterBlock(stack);
    told = told == Values.UNKNOWN ? time : told;
    held.add(new Sample(stack, line, time, Math.max(1, weight)));
    while (held.size() > 1 && time - held.get(1).time > HELD_NS) {
      Sample first = held.remove(0);
      long next = held.get(0).time;
      show(
          first,
          Math.max(
              0,
              time < weighedUntil
                  ? share(first, time - told)
                  : Math.min(next - first.time, next - told)));
    }
  }

  /**
   * The thread was seen blocked, too briefly for a span. Such samples come at a rate of their own,
   * so the time between samples says nothing while they come.
   *
   * @param weight for how long it has been blocked since the last such sample
   */
  public void blockedSample(Stack stack, @Nullable String line, long time, long weight) {
    weighedUntil = time + 2 * HELD_NS;
    sample(stack, line, time, weight);
  }

  /** The thread was blocked or asleep outside timed calls. A long span may come in parts. */
  public void blocked(Stack stack, @Nullable String line, long start, long end) {
    if (calls == 0 && end > told) {
      endStretch(stack, Values.NONE, Math.max(start, told));
      frames.moveTo(stack, told);
      sink.sample(lane, line, told, end - told);
      beginStretch(stack, Values.NONE, end);
    }
  }

  /** Enters a call inside which nothing is sampled, such as MPI's. */
  public void enter(Stack callers, int site, long time) {
    if (calls++ == 0) {
      endStretch(callers, site, time);
      frames.moveTo(callers, time);
      beginStretch(callers, site, time);
    }
    sink.enter(lane, site, time);
  }

  /** Enters a timed part of the innermost of its callers, such as a block or a parallel region. */
  public void enterBlock(Stack callers, int site, long time) {
    if (calls > 0) {
      enter(callers, site, time);
      return;
    }
    endStretch(callers, site, time);
    beginStretch(callers, site, time);
    block = new Block(callers, site, time);
  }

  /** Enters a timed function, which is the innermost of the stack and stands in for it. */
  public void enterFunction(Stack stack, int site, long time) {
    if (calls > 0) {
      enter(stack, site, time);
      return;
    }
    endStretch(stack.caller(), site, time);
    open(stack.caller(), stack, site, time);
    beginStretch(stack, site, time);
  }

  /** Leaves the innermost timed call of any kind. */
  public void leave(long time) {
    if (calls > 0) {
      calls--;
      told = time;
    } else {
      endStretch(block == null ? frames.covered : block.callers, ~0L, time);
      OpenFrames inner = frames;
      inner.close(time);
      frames = inner.outer == null ? inner : inner.outer;
      beginStretch(inner.covered, ~0L, time);
    }
    sink.leave(lane, time);
  }

  /** See {@link TraceSink#polls}. */
  public void polls(Stack callers, int site, long start, long busy, int count, long until) {
    long from = Math.max(start, told);
    long length = Math.max(0, Math.min(busy, until - from));
    if (calls == 0) {
      endStretch(callers, site, from);
      frames.moveTo(callers, from);
      beginStretch(callers, site, from + length);
    }
    sink.polls(lane, site, from, length, count, Math.max(from, until));
  }

  /** The thread has ended, or its records have. Timed calls stay open. */
  public void finish(long time) {
    if (calls == 0 && told != Values.UNKNOWN) {
      endStretch(block == null ? empty : block.callers, Values.NONE, Math.max(time, told));
      frames.close(told);
    }
  }

  /**
   * A block may be begun by a helper, such as {@code timer_start}, which has returned by the time
   * of the next stack.
   */
  private void enterBlock(Stack next) {
    Block begun = block;
    if (begun != null) {
      block = null;
      since = next == empty ? begun.callers : begun.callers.shared(next);
      open(since, since, begun.site, begun.time);
    }
  }

  private void open(Stack callers, Stack covered, int site, long time) {
    frames.moveTo(callers, time);
    sink.enter(lane, site, time);
    frames = new OpenFrames(sink, lane, frames, covered);
  }

  private void beginStretch(Stack stack, long site, long time) {
    since = stack;
    sinceKey = Stack.mix(stack.hash, site);
    told = time;
  }

  /** Divides the time up to a call among the samples. */
  private void endStretch(Stack next, long site, long time) {
    enterBlock(next);
    if (told != Values.UNKNOWN && time > told) {
      long key = Stack.mix(Stack.mix(sinceKey, next.hash), site);
      Pool pool = pools.get(key);
      int own = 0;
      while (own < held.size() && held.get(own).time <= time) {
        own++;
      }
      if (pool == null && own > 0) {
        pool = new Pool(held.get(0).stack);
        pools.put(key, pool);
      }
      if (pool == null) {
        moveTo(since.shared(next), since != next || time - told >= BRIEF_NS);
      } else {
        pool.addTime(time - told);
        if (own > 0) {
          divide(pool, held.subList(0, own), time);
        }
        if (time > told) {
          moveTo(pool.giveToNext(time - told), false);
        }
      }
    }
    told = time;
  }

  /** Gives a stretch's own samples what their pool owes them, in their order. */
  private void divide(Pool pool, List<Sample> own, long end) {
    long[] weights = new long[own.size()];
    double all = 0;
    for (int at = 0; at < weights.length; at++) {
      Sample sample = own.get(at);
      // The time up to the next sample includes that in which the thread had no processor.
      weights[at] =
          at + 1 < weights.length && end >= weighedUntil
              ? Math.max(1, own.get(at + 1).time - sample.time)
              : sample.weight;
      pool.addSample(sample.stack, weights[at]);
      all += (double) weights[at];
    }
    long length = end - told;
    for (int at = 0; at < weights.length; at++) {
      Sample sample = own.get(at);
      long taken = pool.take(sample.stack, (long) ((double) length * (double) weights[at] / all));
      long left = end - told - taken;
      if (at + 1 == weights.length && left <= length / SLIVER) {
        pool.give(sample.stack, left);
        taken += left;
      }
      show(sample, taken);
    }
    own.clear();
  }

  /** A sample's part of the time that it has together with those that are held. */
  private long share(Sample sample, long length) {
    double all = (double) sample.weight;
    for (Sample each : held) {
      all += (double) each.weight;
    }
    return (long) ((double) length * (double) sample.weight / all);
  }

  private void show(Sample sample, long length) {
    moveTo(sample.stack, false);
    sink.sample(lane, sample.line, told, 0);
    told += length;
  }

  /** Time that no sample explains must not count as that of the function around it. */
  private void moveTo(Stack stack, boolean unexplained) {
    frames.moveTo(
        (unexplained && frames.wouldOpen(stack))
                || (allFramed && stack == empty && frames.outer == null)
            ? stack.call(computing.getAsInt())
            : stack,
        told);
  }
}
