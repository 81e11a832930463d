package io.echogram.analysis.replay;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.Doubts;
import io.echogram.analysis.time.Reasons;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.RunState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Goes through a finished run again. Each rank makes its recorded calls in their order, and leaves
 * one when the {@link Rules} find nothing lacking. Only a stretch of the run is in memory at a
 * time.
 */
public final class Walk {
  private static final int LEAST_READ = 1 << 9;
  private static final int MOST_HELD = 2_000_000;

  private record RoundKey(long sequence, long ordinal) {}

  private final RunView run;
  private final Rules rules;
  private final @Nullable Track[] byRank;
  private final List<Track> tracks = new ArrayList<>();
  private final Deque<Track> runnable = new ArrayDeque<>();
  private final Map<RoundKey, Round> rounds = new HashMap<>();
  private final Map<Integer, int[]> members = new HashMap<>();
  private long horizon;

  private long searches;

  private Walk(RunView run, Rules rules) {
    this.run = run;
    this.rules = rules;
    byRank = new Track[run.catalog().containers().size()];
  }

  /**
   * @throws TooLargeException if the ranks are too far out of step
   */
  public static void through(RunView run, Rules rules) {
    new Walk(run, rules).toTheEnd();
  }

  /** Why a run's recorded dependencies are not all that it had; null if they are. */
  public static @Nullable String whyNot(RunView run) {
    if (run.isRunning()) {
      return "it has not ended";
    }
    Activity activity = Activity.of(run);
    if (activity.mpiRanks().isEmpty()) {
      return "it has no call that is known to wait, such as MPI_Recv";
    }
    if (!new Reasons(run).isWhole() || !activity.inCalls().isEmpty()) {
      return "its trace stops before the program's end, or is damaged";
    }
    if (activity.mpiRanks().stream().anyMatch(rank -> rank.threaded)) {
      return "several threads of a rank call MPI, and the trace does not tell how they wait for each other";
    }
    String doubt =
        Doubts.of(run).all().stream()
            .filter(Doubts.Doubt::missing)
            .map(Doubts.Doubt::why)
            .findFirst()
            .orElse(null);
    if (doubt != null) {
      return "some of its waits are not known. " + doubt.substring(0, doubt.length() - 1);
    }
    return run.total(RunState::getPendingReceives) > 0 ? "some of its receives have no send" : null;
  }

  private Track track(int rank) {
    Track track = byRank[rank];
    if (track == null) {
      track = new Track(rank);
      byRank[rank] = track;
      tracks.add(track);
    }
    return track;
  }

  private void toTheEnd() {
    requireRoom(MessageSurvey.of(run).leastHeld());
    ActReader reader = new ActReader(run, rules, this::track);
    long held = 0;
    do {
      // Each round goes through all tracks, so it must add enough to pay for that.
      reader.read(LEAST_READ + tracks.size() + (int) held / 8);
      held = tracks.stream().mapToLong(track -> track.weight + track.completions.size()).sum();
      requireRoom(held);
      horizon = reader.horizon();
      tracks.forEach(this::join);
      tracks.forEach(track -> track.complete(horizon));
      runnable.addAll(tracks);
      do {
        while (!runnable.isEmpty()) {
          advance(runnable.remove());
        }
      } while (untieCycles() || (horizon == Long.MAX_VALUE && releaseAll()));
    } while (horizon < Long.MAX_VALUE);
  }

  private static void requireRoom(long held) {
    if (held > MOST_HELD) {
      throw new TooLargeException(
          "its ranks are so far out of step that more than "
              + MOST_HELD / 1_000_000
              + " million calls would be in memory at once");
    }
  }

  /** Puts the calls before the horizon into their instances: see {@link Entrant#sequence}. */
  private void join(Track track) {
    track.joins.sort(Comparator.comparingLong(part -> part.join.entry));
    int count = 0;
    for (; count < track.joins.size() && track.joins.get(count).join.entry < horizon; count++) {
      Attendance part = track.joins.get(count);
      long sequence = part.recorded.sequence(part.call);
      RoundKey key = new RoundKey(sequence, track.ordinals.addTo(sequence, 1));
      if (rounds
          .computeIfAbsent(key, first -> new Round(members(part.recorded.communicator())))
          .add(part)) {
        rounds.remove(key);
      }
    }
    track.joins.subList(0, count).clear();
  }

  private int[] members(int communicator) {
    return members.computeIfAbsent(
        communicator,
        id ->
            id == Values.NONE
                ? Activity.of(run).mpiRanks().stream().mapToInt(rank -> rank.id).toArray()
                : IntStream.of(run.catalog().groups().get(id).containers().toArray())
                    .distinct()
                    .toArray());
  }

  private void advance(Track track) {
    if (track.lacks != null && !track.lacks.isOpen()) {
      return;
    }
    track.lacks = null;
    while (track.hasVisitBefore(horizon)) {
      Visit visit = track.first();
      if (!track.entered) {
        enter(visit);
        track.entered = true;
      }
      if (visit.exit() >= horizon) {
        return;
      }
      for (; visit.unpassed != null; visit.unpassed = visit.unpassed.next) {
        Gate gate = visit.unpassed.begins() ? null : rules.needs(visit.unpassed);
        if (gate != null && !gate.isOpen()) {
          track.lacks = gate;
          gate.await(track);
          return;
        }
      }
      rules.leave(visit);
      track.removeFirst();
      track.entered = false;
    }
  }

  private void enter(Visit visit) {
    visit.close();
    rules.enter(visit);
    for (Act act = visit.first(); act != null; act = act.next) {
      act.open(runnable);
      if (act.kind == Act.Kind.JOIN) {
        act.attendance().round().enter(runnable);
      }
    }
  }

  private boolean untieCycles() {
    long first = searches + 1;
    List<Visit> freed = new ArrayList<>();
    List<Visit> chain = new ArrayList<>();
    for (Track start : tracks) {
      long search = ++searches;
      chain.clear();
      Track track = start;
      while (track != null && track.lacks != null && track.seenBy < first) {
        track.seenBy = search;
        chain.add(track.first());
        int keeper = track.lacks.keeper();
        track = keeper == Values.NONE ? null : byRank[keeper];
      }
      if (track != null && track.seenBy == search) {
        freed.add(rules.untie(chain.subList(chain.indexOf(track.first()), chain.size())));
      }
    }
    freed.forEach(visit -> release(track(visit.rank)));
    return !freed.isEmpty();
  }

  /** For what never comes, such as a member that is absent. */
  private boolean releaseAll() {
    tracks.stream()
        .filter(track -> track.lacks != null && track.lacks.keeper() == Values.NONE)
        .forEach(this::release);
    return !runnable.isEmpty();
  }

  private void release(Track track) {
    track.first().unpassed = track.first().blocker().next;
    track.lacks = null;
    runnable.add(track);
  }
}
