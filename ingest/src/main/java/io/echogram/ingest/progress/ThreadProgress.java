package io.echogram.ingest.progress;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.progress.Sites.Naming;
import io.echogram.ingest.progress.Sites.Role;
import io.echogram.schemas.Steps;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follows one thread from loop to loop. It holds back the calls since the last step, and looks for
 * a loop in them when there are too many for one step. The steps among them are then counted too.
 */
public final class ThreadProgress {
  /** A loop that has had so many steps in so long is no burst within a step. */
  private static final int SURE_STEPS = 8;

  private static final long SURE_NS = 1_000_000_000;

  /** So many will do where no more calls can be held, or will come. */
  private static final int LEAST_STEPS = 4;

  /** The thread may have left its loop after the calls of so many steps. */
  private static final int MISSED_STEPS = 16;

  private static final int MOST_HELD = 4096;
  private static final int LEAST_HELD = 256;
  private static final int HELD_BY_ALL_RANKS = 1 << 22;

  private final ThreadClock clock;
  private final int mostHeld;
  private final LoopSearch held = new LoopSearch();
  private final Map<Integer, Loop> loops = new HashMap<>(2);

  /** Whether its own functions and states can mark steps, which ends with its first MPI call. */
  private boolean withoutMpi;

  private @Nullable Loop loop;
  private int marker;
  private int searchFrom = SURE_STEPS;
  private int nextSearch = SURE_STEPS;

  private @Nullable Loop named;
  private int namedDepth;

  /** Whether it has advanced outside the named function since the last step. */
  private boolean leftNamed = true;

  private boolean finished;

  /**
   * @param first whether it is its rank's first lane
   * @param ranks how many the job has
   */
  ThreadProgress(ThreadClock clock, boolean first, int ranks) {
    this.clock = clock;
    withoutMpi = first;
    mostHeld = Math.max(LEAST_HELD, Math.min(MOST_HELD, HELD_BY_ALL_RANKS / Math.max(1, ranks)));
  }

  /** Takes a call that is inside no MPI call. */
  public void enter(int site, long callers, long time) {
    Role role = clock.sites.role(site);
    clock.moveTo(site, callers, role.time(), time);
    if (role.naming() != Naming.NONE && namedDepth++ == 0) {
      if (role.naming() == Naming.TIMED || leftNamed) {
        markNamed(site);
      }
    }
    if (role.poll()) {
      clock.poll();
    } else if (role.advances()) {
      if (withoutMpi) {
        withoutMpi = false;
        release();
      }
      leftNamed |= namedDepth == 0;
      clock.advance(usualStep());
      call(LoopSearch.call(site, callers));
    } else if (withoutMpi && role.time() == Sites.Time.COMPUTING && !role.sampled()) {
      call(LoopSearch.call(site, callers));
    }
  }

  /** Leaves such a call, for its caller. */
  public void leave(int site, int caller, long callersOfCaller, long time) {
    Role role = clock.sites.role(site);
    clock.moveTo(caller, callersOfCaller, clock.sites.role(caller).time(), time);
    namedDepth -= role.naming() == Naming.NONE ? 0 : 1;
    if (role.advances() && !finished) {
      clock.advance(usualStep());
    }
  }

  /** It has been ready, but without a processor, for so many more nanoseconds. */
  void starved(long more) {
    clock.starved += more;
  }

  /** Writes what is held back. The calls that are left after this never returned. */
  public void finish() {
    if (!finished) {
      finished = true;
      if (loop == null || held.size() >= searchFrom) {
        search(LEAST_STEPS, 0);
      }
      leaveLoop();
      if (named != null) {
        named.leave();
      }
    }
  }

  private long usualStep() {
    Loop current = isNamed() ? named : loop;
    return current == null ? UNKNOWN : current.usual();
  }

  /** A sampled function that holds the whole loop is entered only once. */
  private boolean isNamed() {
    return named != null && named.steps() > 1;
  }

  private void markNamed(int site) {
    leftNamed = false;
    named = named == null ? new Loop(clock, site, Steps.NAMED) : named;
    named.mark(clock.now, clock.work());
    if (isNamed()) {
      leaveLoop();
      release();
      named.slowdowns.step(named.age());
    }
  }

  private void call(int call) {
    if (isNamed()) {
      return;
    }
    held.add(call, clock.now, clock.work());
    boolean marks = loop != null && call == marker;
    if (held.size() >= mostHeld) {
      if (search(LEAST_STEPS, 0)) {
        return;
      }
      release();
    } else if (marks
        ? held.size() >= searchFrom
        : held.size() >= nextSearch && held.span() >= SURE_NS) {
      nextSearch = held.size() + held.size() / 8 + 1;
      if (search(SURE_STEPS, marks ? 0 : SURE_NS)) {
        return;
      }
    }
    if (loop != null && marks && loop.mark(clock.now, clock.work())) {
      release();
      loop.slowdowns.step(loop.age());
    }
  }

  /** Moves to the loop that the held calls show, if any. Gives whether it has. */
  private boolean search(int leastSteps, long leastSpan) {
    // A short loop within a checkpoint must not replace the main loop.
    if (held.size() < leastSteps
        || (loop != null && held.span() < Math.min(SURE_NS, loop.age() / 4))) {
      return false;
    }
    LoopSearch.Found found = held.find(leastSteps, loops::containsKey, clock.sites);
    if (found == null || found.span() < leastSpan) {
      return false;
    }
    leaveLoop();
    Loop known = loops.get(found.call());
    loop =
        known != null && known.callsPerStep == found.callsPerStep()
            ? known
            : new Loop(clock, found.site(), found.callsPerStep());
    marker = found.call();
    loops.put(marker, loop);
    searchFrom = MISSED_STEPS * (held.size() / found.steps());
    nextSearch = searchFrom;
    held.replay(found, loop);
    return true;
  }

  private void leaveLoop() {
    if (loop != null) {
      loop.leave();
      loop = null;
    }
  }

  private void release() {
    held.clear();
    nextSearch = searchFrom;
  }
}
