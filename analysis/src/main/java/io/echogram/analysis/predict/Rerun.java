package io.echogram.analysis.predict;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.replay.Act;
import io.echogram.analysis.replay.Attendance;
import io.echogram.analysis.replay.Delivery;
import io.echogram.analysis.replay.Gate;
import io.echogram.analysis.replay.QuickestTransfers;
import io.echogram.analysis.replay.Round;
import io.echogram.analysis.replay.Rules;
import io.echogram.analysis.replay.Visit;
import io.echogram.analysis.replay.Walk;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives a run's calls new times, under several changes at once.
 *
 * <p>A call ends when the last transfer that it completes does. A transfer begins when both ends
 * are ready, or the send alone if it is eager, and takes the mean of what its like have been seen
 * to take so far. It is seen to take a time only where it is what its call ended with.
 */
final class Rerun implements Rules {
  /** Polls that are closer together than this are a loop that only waits. */
  private static final long SPINNING_NS = 2000;

  /**
   * A call that takes less than this part of a transfer's time has found it complete, if it could
   * be.
   */
  private static final int FOUND_COMPLETE = 10;

  private static final int COUNT = 4;
  private static final int SUM = 5;

  /** One rank. */
  private static final class Clock {
    long recorded;
    final long[] changed;
    long spins;
    int phase;
    boolean worked;

    Clock(long born, int changes) {
      recorded = born;
      changed = new long[changes];
      Arrays.fill(changed, born);
    }
  }

  private final RunView run;
  private final Catalog names;
  private final Change[] changes;
  private final Wire wire;
  private final Pace pace;
  private final Clock[] clocks;
  private final int ranks;
  private final long lastToFinalize;
  private final @Nullable Phases known;
  private final Phases phases;
  private final Cells seen = new Cells(4, List.of(Cells.Fold.SUM, Cells.Fold.SUM));
  private final double[] work;
  private final long[] exits;

  /**
   * @param known from a rerun whose first change has the same speedups as those that are balanced
   *     here
   */
  Rerun(RunView run, List<Change> changes, @Nullable Phases known) {
    this.run = run;
    this.changes = changes.toArray(Change[]::new);
    this.known = known;
    names = run.catalog();
    wire = Wire.of(run);
    pace = new Pace(run, changes);
    clocks = new Clock[names.containers().size()];
    Activity activity = Activity.of(run);
    Arrays.setAll(
        clocks, rank -> new Clock(Math.max(run.start(), names.born(rank)), changes.size()));
    ranks = activity.mpiRanks().size();
    lastToFinalize =
        activity.mpiRanks().stream().mapToLong(rank -> rank.finalizeEntry).max().orElseThrow();
    phases = new Phases(clocks.length, ranks);
    work = new double[changes.size()];
    exits = new long[changes.size()];
  }

  /** The length of the run under each change. */
  long[] durations() {
    Walk.through(run, this);
    long[] ends = new long[changes.length];
    Arrays.fill(ends, run.start());
    long recordedEnd = run.start();
    for (Activity.Rank rank : Activity.of(run).ranks()) {
      // SimGrid keeps a rank until all have ended.
      long end = wire.simulated && rank.finalized ? rank.lastSeen : rank.end();
      recordedEnd = Math.max(recordedEnd, end);
      workUntil(rank.id, end, rank.usesMpi);
      Arrays.setAll(ends, change -> Math.max(ends[change], clocks[rank.id].changed[change]));
    }
    long tail = run.end() - recordedEnd;
    return Arrays.stream(ends).map(end -> end - run.start() + tail).toArray();
  }

  Phases phases() {
    return phases;
  }

  @Override
  public boolean wantsCalls() {
    return true;
  }

  @Override
  public void region(CallRow call) {
    pace.add(call);
  }

  @Override
  public void enter(Visit visit) {
    workUntil(visit.rank, visit.entry, true);
    long[] stamp = null;
    for (Act act = visit.first(); act != null && act.begins(); act = act.next()) {
      act.stamp =
          stamp = stamp == null ? Arrays.copyOf(clocks[visit.rank].changed, changes.length) : stamp;
    }
  }

  @Override
  public @Nullable Gate needs(Act act) {
    return switch (act.kind) {
      case RECEIVED -> act.delivery().send();
      case SENT -> awaitsReceiver(act) ? act.delivery().post() : null;
      case LEFT -> Rules.recordedNeeds(act.attendance());
      default -> null;
    };
  }

  @Override
  public void leave(Visit visit) {
    Clock clock = clocks[visit.rank];
    MpiCall.Kind kind = names.call(visit.site()).kind();
    boolean moves = visit.first() != null;
    clock.spins = kind.isPoll() && !moves ? visit.calls() : 0;
    Act last = null;
    double latest = Double.NEGATIVE_INFINITY;
    for (Act act = visit.first(); act != null; act = act.next()) {
      double due =
          isTransfer(act)
              ? (double) (began(act) - visit.entry)
                  + (act.kind == Act.Kind.LEFT ? 0 : wire.least(act.delivery().bytes()))
              : Double.NEGATIVE_INFINITY;
      if (due > latest) {
        latest = due;
        last = act;
      }
    }
    clock.recorded = Math.max(clock.recorded, visit.exit());
    if (last == null && visit.exit() == visit.entry) {
      return;
    }
    boolean waited =
        last != null
            && (latest > 0
                || (visit.exit() - visit.entry) * FOUND_COMPLETE >= visit.exit() - began(last));
    long own = waited ? 0 : ownTime(visit, kind);
    for (int change = 0; change < exits.length; change++) {
      exits[change] =
          clock.changed[change]
              + (own == 0 || (moves && changes[change].idealNetwork())
                  ? 0
                  : Math.round(pace.call(change, visit.rank, visit.site(), (double) own)));
    }
    for (Act act = visit.first(); last != null && act != null; act = act.next()) {
      if (isTransfer(act)) {
        complete(visit, act, waited && act == last);
      }
    }
    System.arraycopy(exits, 0, clock.changed, 0, exits.length);
  }

  /**
   * What a call takes if it waits for nobody. The receive after a probe does the probe's waiting.
   */
  private long ownTime(Visit visit, MpiCall.Kind kind) {
    if (kind == MpiCall.Kind.PROBE || kind.isPoll()) {
      return 0;
    }
    boolean held = kind == MpiCall.Kind.FINALIZE && lastToFinalize <= visit.exit();
    return visit.exit() - (held ? Math.max(visit.entry, lastToFinalize) : visit.entry);
  }

  private void workUntil(int rank, long time, boolean shared) {
    Clock clock = clocks[rank];
    if (time - clock.recorded <= clock.spins * SPINNING_NS && (clock.worked || !shared)) {
      clock.recorded = Math.max(clock.recorded, time);
      return;
    }
    pace.work(rank, clock.recorded, time, work);
    if (shared) {
      phases.add(rank, clock.phase, work[0]);
    }
    for (int change = 0; change < work.length; change++) {
      clock.changed[change] +=
          Math.round(
              known != null && shared && changes[change].balanced()
                  ? known.even(rank, clock.phase, work[change], !clock.worked)
                  : work[change]);
    }
    clock.worked = true;
    clock.recorded = Math.max(clock.recorded, time);
  }

  private static boolean isTransfer(Act act) {
    return act.kind == Act.Kind.RECEIVED
        || act.kind == Act.Kind.LEFT
        || (act.kind == Act.Kind.SENT && awaitsReceiver(act));
  }

  private static boolean awaitsReceiver(Act sent) {
    Delivery message = sent.delivery();
    return message
        .mode()
        .neededReceive(
            message.blocking(), message.send().entry, message.post().entry, sent.visitExit);
  }

  /** Whether the transfer that an act completes begins with the send alone. */
  private boolean flowsAtOnce(Act act) {
    return act.kind == Act.Kind.RECEIVED && act.delivery().mode().flowsAtOnce(wire.simulated);
  }

  /** When a transfer began in the recording. */
  private long began(Act act) {
    if (act.kind != Act.Kind.LEFT) {
      Delivery message = act.delivery();
      return flowsAtOnce(act)
          ? message.send().entry
          : Math.max(message.send().entry, message.post().entry);
    }
    return act.attendance().round().readyAt(act.attendance());
  }

  private void complete(Visit visit, Act act, boolean observed) {
    long atMost = Math.max(0, visit.exit() - began(act));
    if (act.kind == Act.Kind.LEFT) {
      completeCollective(visit, act.attendance(), atMost, observed);
      return;
    }
    Delivery message = act.delivery();
    int cell =
        seen.at(
            message.send().rank,
            message.post().rank,
            act.kind.ordinal(),
            QuickestTransfers.sizeClass(message.bytes()));
    double time = taken(cell, observed, atMost, wire.least(message.bytes()));
    long[] posted = flowsAtOnce(act) ? null : message.post().stamp;
    long[] sent = message.send().stamp;
    for (int at = 0; at < exits.length; at++) {
      Change change = changes[at];
      long start =
          Math.max(
              sent == null ? Values.UNKNOWN : sent[at],
              posted == null ? Values.UNKNOWN : posted[at]);
      exits[at] =
          Math.max(
              exits[at],
              start
                  + Math.round(
                      change.idealNetwork()
                          ? 0
                          : change.altersNetwork()
                              ? wire.message(time, message.bytes(), change)
                              : time));
    }
  }

  private void completeCollective(Visit visit, Attendance own, long atMost, boolean observed) {
    Round round = own.round();
    boolean all = round.holdsAll(own);
    if (all && round.stamp == null) {
      round.stamp = latest(round.joins(), own);
    }
    long[] start = all ? Objects.requireNonNull(round.stamp) : latest(round.neededBy(own), own);
    // What a member does in a rooted operation differs from one time to the next.
    double time =
        observed && !all
            ? (double) atMost
            : taken(
                seen.at(
                    visit.rank,
                    -round.size(),
                    own.call.name().hashCode(),
                    QuickestTransfers.sizeClass(own.bytes)),
                observed,
                atMost,
                Wire.steps(round.size()) * wire.least(own.stepBytes()));
    for (int at = 0; at < exits.length; at++) {
      Change change = changes[at];
      exits[at] =
          Math.max(
              exits[at],
              start[at]
                  + Math.round(
                      change.idealNetwork()
                          ? 0
                          : change.altersNetwork()
                              ? wire.collective(time, own.stepBytes(), round.size(), change)
                              : time));
    }
    if (all && round.size() == ranks && own.call.exchange() == MpiCall.Exchange.ALL) {
      clocks[visit.rank].phase++;
      clocks[visit.rank].worked = false;
    }
  }

  private static long[] latest(List<Act> joins, Attendance own) {
    long[] latest = own.join.stamp().clone();
    for (Act join : joins) {
      long[] stamp = Objects.requireNonNullElse(join.stamp, latest);
      Arrays.setAll(latest, at -> Math.max(latest[at], stamp[at]));
    }
    return latest;
  }

  private double taken(int cell, boolean observed, long atMost, double otherwise) {
    if (observed) {
      seen.add(cell, COUNT, 1);
      seen.add(cell, SUM, atMost);
    }
    double mean =
        seen.get(cell, COUNT) == 0
            ? otherwise
            : (double) seen.get(cell, SUM) / (double) seen.get(cell, COUNT);
    return observed ? mean : Math.min(mean, (double) atMost);
  }
}
