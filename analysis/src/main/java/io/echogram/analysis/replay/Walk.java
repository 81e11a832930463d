package io.echogram.analysis.replay;

import com.carrotsearch.hppc.LongObjectHashMap;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.analysis.time.UnmatchedReasons;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.RunState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Replays a finished run. Each rank makes its recorded calls in order, and leaves a call once all
 * that the {@link ReplayRules} ask for has happened. Only a stretch of the run is in memory at a
 * time.
 */
public final class Walk {
  private static final int LEAST_READ = 1 << 9;
  private static final int MOST_HELD = 2_000_000;

  /** The key of a collective instance is its sequence, and in so many bits its ordinal. */
  private static final int ORDINAL_BITS = 40;

  private final RunView run;
  private final Activity activity;
  private final List<Activity.Rank> mpiRanks;
  private final ReplayRules rules;
  private final @Nullable RankQueue[] byRank;
  private final List<RankQueue> queues = new ArrayList<>();
  private final Deque<RankQueue> runnable = new ArrayDeque<>();
  private final LongObjectHashMap<ReplayedCollective> collectives = new LongObjectHashMap<>();
  private final Map<Integer, int[]> members = new HashMap<>();

  /** The ranks that were last let go on, and whether any entered a collective. */
  private final List<RankQueue> moved = new ArrayList<>();

  private boolean joined;
  private long horizon;

  private long searches;

  private Walk(RunView run, ReplayRules rules) {
    this.run = run;
    this.rules = rules;
    activity = Activity.of(run);
    mpiRanks = activity.mpiRanks();
    byRank = new RankQueue[run.catalog().containers().size()];
  }

  /**
   * @throws TooLargeException if the ranks are too far out of step
   */
  public static void through(RunView run, ReplayRules rules) {
    new Walk(run, rules).toTheEnd();
  }

  /** Why a run cannot be replayed, such as dependencies that its trace lacks; null if it can. */
  public static @Nullable String whyNot(RunView run) {
    if (run.isRunning()) {
      return "it has not ended";
    }
    Activity activity = Activity.of(run);
    if (activity.mpiRanks().isEmpty()) {
      return "it has no call that is known to wait, such as MPI_Recv";
    }
    if (!new UnmatchedReasons(run).isWhole() || !activity.inCalls().isEmpty()) {
      return "its trace stops before the program's end, or is damaged";
    }
    if (activity.mpiRanks().stream().anyMatch(rank -> rank.threaded)) {
      return "several threads of a rank call MPI, and the trace does not tell how they wait for each other";
    }
    String doubt =
        UnknownWaits.of(run).all().stream()
            .filter(UnknownWaits.UnknownWait::missing)
            .map(UnknownWaits.UnknownWait::why)
            .findFirst()
            .orElse(null);
    if (doubt != null) {
      return "some of its waits are not known. " + doubt.substring(0, doubt.length() - 1);
    }
    return run.total(RunState::getPendingReceives) > 0 ? "some of its receives have no send" : null;
  }

  private RankQueue queue(int rank) {
    RankQueue queue = byRank[rank];
    if (queue == null) {
      queue = new RankQueue(rank);
      byRank[rank] = queue;
      queues.add(queue);
    }
    return queue;
  }

  private void toTheEnd() {
    requireRoom(MessageSurvey.of(run).leastHeld());
    ReplayReader reader = new ReplayReader(run, rules, this::queue);
    long held = 0;
    do {
      // Each pass goes through all queues, so it must add enough to pay for that.
      reader.read(LEAST_READ + queues.size() + (int) held / 8);
      held = queues.stream().mapToLong(queue -> queue.weight + queue.completions.size()).sum();
      requireRoom(held);
      horizon = reader.horizon();
      queues.forEach(this::join);
      queues.forEach(queue -> queue.complete(horizon));
      runnable.addAll(queues);
      do {
        advanceAll();
      } while (breakCycles(queues) || passTime() || (horizon == Long.MAX_VALUE && releaseAll()));
    } while (horizon < Long.MAX_VALUE);
  }

  private void advanceAll() {
    moved.clear();
    joined = false;
    while (!runnable.isEmpty()) {
      moved.add(runnable.element());
      advance(runnable.remove());
    }
  }

  /**
   * Lets timers run out, until none is left or a cycle had to be broken. Each frees only a few
   * ranks, so only those are looked at again.
   */
  private boolean passTime() {
    long limit = Long.MAX_VALUE;
    for (Activity.Rank rank : mpiRanks) {
      limit = Math.min(limit, resumesAt(rank));
    }
    Consumer<Timer> open = timer -> timer.open(runnable);
    while (rules.passTime(limit, open)) {
      advanceAll();
      // An entry into a collective changes whom all its other members wait for.
      if (breakCycles(joined ? queues : moved)) {
        return true;
      }
      for (RankQueue queue : moved) {
        limit = Math.min(limit, resumesAt(activity.rank(queue.rank)));
      }
    }
    return false;
  }

  private long resumesAt(Activity.@Nullable Rank rank) {
    if (rank == null || !rank.usesMpi || horizon == Long.MAX_VALUE) {
      return Long.MAX_VALUE;
    }
    RankQueue queue = byRank[rank.id];
    return queue == null || queue.waitsFor == null ? rules.resumesAt(rank) : Long.MAX_VALUE;
  }

  private static void requireRoom(long held) {
    if (held > MOST_HELD) {
      throw new TooLargeException(
          "its ranks are so far out of step that more than "
              + MOST_HELD / 1_000_000
              + " million calls would be in memory at once");
    }
  }

  /** Puts the calls before the horizon into their instances: see {@link Participant#sequence}. */
  private void join(RankQueue queue) {
    if (queue.joins.isEmpty()) {
      return;
    }
    queue.joins.sort((a, b) -> Long.compare(a.join.entry, b.join.entry));
    int count = 0;
    for (; count < queue.joins.size() && queue.joins.get(count).join.entry < horizon; count++) {
      ReplayedParticipant part = queue.joins.get(count);
      long sequence = part.recorded.sequence(part.call);
      long key = sequence << ORDINAL_BITS | queue.ordinals.addTo(sequence, 1);
      ReplayedCollective collective = collectives.get(key);
      if (collective == null) {
        collective = new ReplayedCollective(members(part.recorded.communicator()));
        collectives.put(key, collective);
      }
      if (collective.add(part)) {
        collectives.remove(key);
      }
    }
    queue.joins.subList(0, count).clear();
  }

  private int[] members(int communicator) {
    return members.computeIfAbsent(
        communicator,
        id ->
            id == Values.NONE
                ? mpiRanks.stream().mapToInt(rank -> rank.id).toArray()
                : run.catalog().groups().get(id).distinct());
  }

  private void advance(RankQueue queue) {
    if (queue.waitsFor != null && !queue.waitsFor.isOpen()) {
      return;
    }
    queue.waitsFor = null;
    while (queue.hasCallBefore(horizon)) {
      ReplayedCall call = queue.first();
      if (!queue.entered) {
        enter(call);
        queue.entered = true;
      }
      if (call.exit() >= horizon) {
        return;
      }
      for (; call.pending != null; call.pending = call.pending.next) {
        Dependency dependency = call.pending.begins() ? null : rules.needs(call.pending);
        if (dependency != null && !dependency.isOpen()) {
          queue.waitsFor = dependency;
          dependency.await(queue);
          return;
        }
      }
      rules.leave(call);
      queue.removeFirst();
      queue.entered = false;
    }
  }

  private void enter(ReplayedCall call) {
    call.close();
    rules.enter(call);
    for (ReplayEvent event = call.first(); event != null; event = event.next) {
      event.open(runnable);
      if (event.kind == ReplayEvent.Kind.JOIN) {
        joined = true;
        event.participant().collective().enter(runnable);
      }
    }
  }

  private boolean breakCycles(List<RankQueue> starts) {
    long first = searches + 1;
    List<ReplayedCall> freed = new ArrayList<>();
    List<ReplayedCall> chain = new ArrayList<>();
    for (RankQueue start : starts) {
      long search = ++searches;
      chain.clear();
      RankQueue queue = start;
      while (queue != null && queue.waitsFor != null && queue.seenBy < first) {
        queue.seenBy = search;
        chain.add(queue.first());
        int awaitedRank = queue.waitsFor.awaitedRank();
        queue = awaitedRank == Values.NONE ? null : byRank[awaitedRank];
      }
      if (queue != null && queue.seenBy == search) {
        freed.add(rules.breakCycle(chain.subList(chain.indexOf(queue.first()), chain.size())));
      }
    }
    for (ReplayedCall call : freed) {
      release(queue(call.rank));
    }
    return !freed.isEmpty();
  }

  /** For what never comes, such as a member that is absent. */
  private boolean releaseAll() {
    queues.stream()
        .filter(queue -> queue.waitsFor != null && queue.waitsFor.awaitedRank() == Values.NONE)
        .forEach(this::release);
    return !runnable.isEmpty();
  }

  private void release(RankQueue queue) {
    queue.first().pending = queue.first().blocker().next;
    queue.waitsFor = null;
    runnable.add(queue);
  }
}
