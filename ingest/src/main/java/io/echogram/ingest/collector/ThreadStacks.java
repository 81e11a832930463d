package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.stack.SampledThread;
import io.echogram.ingest.trace.TraceSink;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells the sink one thread's timed calls, with its sampled functions around them if its rank is
 * sampled.
 */
final class ThreadStacks {
  private static final long WEIGHT_NS = 50_000;

  /** How long samples wait for Python's own stack. */
  private static final long WAIT_NS = 100_000_000;

  private static final long MAIN_WAIT_NS = 60_000_000_000L;

  private static final int WAS_BLOCKED = 0x8000;

  private enum Kind {
    RUNNING,
    BLOCKED,
    SPAN
  }

  /**
   * @param length a sample's weight
   */
  private record Seen(Frame frame, long time, long length, Kind kind) {}

  final ThreadFrames frames;

  private final MpiRank rank;
  private final StackNames names;
  private final TraceSink sink;
  private final int lane;
  private final boolean worker;
  private @Nullable SampledThread sampled;

  /** The samples inside the Python interpreter, until it tells where it was. */
  private final List<Seen> waiting = new ArrayList<>();

  /** The instrumented functions that were entered before MPI_Init, and so have no stacks. */
  private NamedStack early;

  ThreadStacks(MpiRank rank, int lane) {
    this.rank = rank;
    this.lane = lane;
    worker = rank.isWorkerLane(lane);
    sink = rank.job.sink;
    names = rank.job.names;
    frames = new ThreadFrames(names.frames);
    early = names.empty;
  }

  void sample(RecordView record, long time) throws Damage {
    int bits = record.u16(RecordView.HEAD_BYTES);
    see(
        frames.get(record.number()),
        time,
        bits % WAS_BLOCKED * WEIGHT_NS,
        bits < WAS_BLOCKED ? Kind.RUNNING : Kind.BLOCKED);
  }

  void blocked(RecordView record, long start, long end) throws Damage {
    see(frames.get(record.number()), start, Math.max(0, end - start), Kind.SPAN);
  }

  void pythonStack(RecordView record) throws Damage {
    tellWaiting(frames.get(record.number()));
  }

  void enter(MpiJob.Site site, long time) {
    if (!hasFrames()) {
      sink.enter(lane, site.id(), time);
      return;
    }
    tellWaiting(site.python());
    NamedStack above = site.above();
    if (above == null && site.recorded().sort() == RecordedSite.FUNCTION) {
      early = names.enter(early, site.recorded());
    }
    above = above != null ? above : early;
    switch (site.recorded().sort()) {
      case RecordedSite.FUNCTION -> {
        // Without debug information, an inlined function is not on the stack.
        if (site.name().equals(above.function())) {
          thread().enterFunction(above.stack(), site.id(), time);
        } else {
          thread().enterBlock(above.stack(), site.id(), time);
        }
      }
      case RecordedSite.BLOCK -> thread().enterBlock(above.stack(), site.id(), time);
      default -> thread().enter(above.stack(), site.id(), time);
    }
  }

  void leave(long time) {
    if (hasFrames()) {
      tellWaiting(null);
      early = names.empty;
      thread().leave(time);
    } else {
      sink.leave(lane, time);
    }
  }

  void polls(MpiJob.Site site, long start, long busy, int count, long until) {
    if (hasFrames()) {
      tellWaiting(site.python());
      NamedStack above = site.above() != null ? site.above() : names.empty;
      thread().polls(above.stack(), site.id(), start, busy, count, until);
    } else {
      sink.polls(lane, site.id(), start, busy, count, until);
    }
  }

  /** The thread has ended. Another may take its file. */
  void end(long time) {
    tellWaiting(null);
    if (sampled != null) {
      sampled.finish(time);
      sampled = null;
    }
  }

  private boolean hasFrames() {
    return rank.sampled || worker;
  }

  private SampledThread thread() {
    if (sampled == null) {
      sampled = new SampledThread(sink, lane, names.empty.stack(), names::computing);
      if (worker) {
        sampled.frameAllWork();
      }
    }
    return sampled;
  }

  private void see(@Nullable Frame frame, long time, long length, Kind kind) {
    if (frame == null) {
      return;
    }
    // The main thread tells its stack as soon as it can, and the others only when they are asked.
    if (!waiting.isEmpty()
        && time - waiting.get(0).time > (lane == rank.lane(0) ? MAIN_WAIT_NS : WAIT_NS)) {
      tellWaiting(null);
    }
    waiting.add(new Seen(frame, time, length, kind));
    if (!frame.inPython) {
      tellWaiting(null);
    }
  }

  private void tellWaiting(@Nullable Frame python) {
    if (waiting.isEmpty()) {
      return;
    }
    for (Seen seen : waiting) {
      NamedStack named = names.of(seen.frame, python);
      switch (seen.kind) {
        case RUNNING -> thread().sample(named.stack(), named.source(), seen.time, seen.length);
        case BLOCKED ->
            thread().blockedSample(named.stack(), named.source(), seen.time, seen.length);
        case SPAN ->
            thread().blocked(named.stack(), named.source(), seen.time, seen.time + seen.length);
      }
    }
    waiting.clear();
  }
}
