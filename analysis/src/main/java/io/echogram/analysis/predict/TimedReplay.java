package io.echogram.analysis.predict;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.replay.QuickestTransfers;
import io.echogram.analysis.replay.ReplayEvent;
import io.echogram.analysis.replay.ReplayRules;
import io.echogram.analysis.replay.ReplayedCall;
import io.echogram.analysis.replay.ReplayedCollective;
import io.echogram.analysis.replay.ReplayedMessage;
import io.echogram.analysis.replay.ReplayedParticipant;
import io.echogram.analysis.replay.Walk;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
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
 * are ready, or the send alone if it is eager, and takes the mean time of similar transfers so far.
 * A transfer's time can be measured only if it was the last thing that its call waited for.
 */
final class TimedReplay implements ReplayRules {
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
  private final Scope part;
  private final Catalog names;
  private final Change[] changes;
  private final NetworkModel network;
  private final WorkScaling scaling;
  private final Clock[] clocks;
  private final int ranks;
  private final long lastToFinalize;
  private final @Nullable Phases known;
  private final Phases phases;
  private final Cells seen = new Cells(4, List.of(Cells.Fold.SUM, Cells.Fold.SUM));
  private final double[] work;
  private final long[] exits;

  /**
   * @param known from a replay whose first change has the same speedups as those that are balanced
   *     here
   */
  TimedReplay(RunView run, Query range, List<Change> changes, @Nullable Phases known) {
    this.run = run;
    this.changes = changes.toArray(Change[]::new);
    this.known = known;
    part = run.scope(range);
    names = run.catalog();
    network = NetworkModel.of(run);
    scaling = new WorkScaling(run, changes);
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

  /** The length of the range under each change: its own, less what the whole run gains. */
  long[] durations() {
    Walk.through(run, this);
    long[] ends = new long[changes.length];
    Arrays.fill(ends, run.start());
    long recordedEnd = run.start();
    for (Activity.Rank rank : Activity.of(run).ranks()) {
      // SimGrid keeps a rank until all have ended.
      long end = network.simulated && rank.finalized ? rank.lastSeen : rank.end();
      recordedEnd = Math.max(recordedEnd, end);
      workUntil(rank.id, Values.NONE, end, rank.usesMpi);
      Arrays.setAll(ends, change -> Math.max(ends[change], clocks[rank.id].changed[change]));
    }
    long tail = run.end() - recordedEnd;
    return Arrays.stream(ends)
        .map(end -> Math.max(0, part.overlap(run.start(), run.end()) + end + tail - run.end()))
        .toArray();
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
    scaling.add(call);
  }

  @Override
  public void enter(ReplayedCall call) {
    workUntil(call.rank, call.site(), call.entry, true);
    long[] stamp = null;
    for (ReplayEvent event = call.first(); event != null && event.begins(); event = event.next()) {
      event.stamp =
          stamp = stamp == null ? Arrays.copyOf(clocks[call.rank].changed, changes.length) : stamp;
    }
  }

  @Override
  public void leave(ReplayedCall call) {
    Clock clock = clocks[call.rank];
    MpiCall.Kind kind = names.call(call.site()).kind();
    boolean moves = call.first() != null;
    clock.spins = kind.isPoll() && !moves ? call.calls() : 0;
    ReplayEvent last = null;
    double latest = Double.NEGATIVE_INFINITY;
    for (ReplayEvent event = call.first(); event != null; event = event.next()) {
      double due =
          isTransfer(event)
              ? (double) (began(event) - call.entry)
                  + (event.kind == ReplayEvent.Kind.LEFT
                      ? 0
                      : network.least(event.message().bytes()))
              : Double.NEGATIVE_INFINITY;
      if (due > latest) {
        latest = due;
        last = event;
      }
    }
    clock.recorded = Math.max(clock.recorded, call.exit());
    if (last == null && call.exit() == call.entry) {
      return;
    }
    boolean waited =
        last != null
            && (latest > 0
                || (call.exit() - call.entry) * FOUND_COMPLETE >= call.exit() - began(last));
    long own = waited ? 0 : ownTime(call, kind);
    for (int change = 0; change < exits.length; change++) {
      exits[change] =
          clock.changed[change]
              + (own == 0
                  ? 0
                  : within(
                      call.exit(),
                      (double) own,
                      moves && changes[change].idealNetwork()
                          ? 0
                          : scaling.call(change, call.rank, call.site(), (double) own)));
    }
    for (ReplayEvent event = call.first(); last != null && event != null; event = event.next()) {
      if (isTransfer(event)) {
        complete(call, event, waited && event == last);
      }
    }
    System.arraycopy(exits, 0, clock.changed, 0, exits.length);
  }

  /**
   * What a call takes if it waits for nobody. The receive after a probe does the probe's waiting.
   */
  private long ownTime(ReplayedCall call, MpiCall.Kind kind) {
    if (kind == MpiCall.Kind.PROBE || kind.isPoll()) {
      return 0;
    }
    boolean held = kind == MpiCall.Kind.FINALIZE && lastToFinalize <= call.exit();
    return call.exit() - (held ? Math.max(call.entry, lastToFinalize) : call.entry);
  }

  private void workUntil(int rank, int site, long time, boolean shared) {
    Clock clock = clocks[rank];
    if (time - clock.recorded <= clock.spins * SPINNING_NS
        && (clock.worked || !shared || !part.contains(time))) {
      clock.recorded = Math.max(clock.recorded, time);
      return;
    }
    long inside = part.overlap(clock.recorded, time);
    long from = Math.max(clock.recorded, part.from());
    scaling.work(rank, site, from, from + inside, work);
    boolean evened = shared && (inside > 0 || part.contains(time));
    if (evened) {
      phases.add(rank, clock.phase, work[0]);
    }
    for (int change = 0; change < work.length; change++) {
      clock.changed[change] +=
          Math.max(0, time - clock.recorded)
              - inside
              + Math.round(
                  known != null && evened && changes[change].balanced()
                      ? known.even(rank, clock.phase, work[change], !clock.worked)
                      : work[change]);
    }
    clock.worked |= evened || !shared;
    clock.recorded = Math.max(clock.recorded, time);
  }

  private boolean isTransfer(ReplayEvent event) {
    return event.kind == ReplayEvent.Kind.RECEIVED
        || event.kind == ReplayEvent.Kind.LEFT
        || (event.kind == ReplayEvent.Kind.SENT && needsReceive(event));
  }

  @Override
  public boolean needsReceive(ReplayEvent sent) {
    ReplayedMessage message = sent.message();
    return message
        .mode()
        .neededReceive(
            message.blocking(), message.send().entry, message.post().entry, sent.callExit);
  }

  /** Whether the transfer that an event completes begins with the send alone. */
  private boolean flowsAtOnce(ReplayEvent event) {
    return event.kind == ReplayEvent.Kind.RECEIVED
        && event.message().mode().flowsAtOnce(network.simulated);
  }

  /** When a transfer began in the recording. */
  private long began(ReplayEvent event) {
    if (event.kind != ReplayEvent.Kind.LEFT) {
      ReplayedMessage message = event.message();
      return flowsAtOnce(event)
          ? message.send().entry
          : Math.max(message.send().entry, message.post().entry);
    }
    return event.participant().collective().readyAt(event.participant());
  }

  private void complete(ReplayedCall call, ReplayEvent event, boolean observed) {
    long atMost = Math.max(0, call.exit() - began(event));
    if (event.kind == ReplayEvent.Kind.LEFT) {
      completeCollective(call, event.participant(), atMost, observed);
      return;
    }
    ReplayedMessage message = event.message();
    int cell =
        seen.at(
            message.send().rank,
            message.post().rank,
            event.kind.ordinal(),
            QuickestTransfers.sizeClass(message.bytes()));
    double time = taken(cell, observed, atMost, network.least(message.bytes()));
    long[] posted = flowsAtOnce(event) ? null : message.post().stamp;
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
                  + within(
                      call.exit(),
                      time,
                      change.idealNetwork()
                          ? 0
                          : change.altersNetwork()
                              ? network.message(time, message.bytes(), change)
                              : time));
    }
  }

  private void completeCollective(
      ReplayedCall call, ReplayedParticipant own, long atMost, boolean observed) {
    ReplayedCollective collective = own.collective();
    boolean all = collective.holdsAll(own);
    if (all && collective.stamp == null) {
      collective.stamp = latest(collective.joins(), own);
    }
    long[] start =
        all ? Objects.requireNonNull(collective.stamp) : latest(collective.neededBy(own), own);
    // What a member does in a rooted operation differs from one time to the next.
    double time =
        observed && !all
            ? (double) atMost
            : taken(
                seen.at(
                    call.rank,
                    -collective.size(),
                    own.call.name().hashCode(),
                    QuickestTransfers.sizeClass(own.bytes)),
                observed,
                atMost,
                NetworkModel.steps(collective.size()) * network.least(own.stepBytes()));
    for (int at = 0; at < exits.length; at++) {
      Change change = changes[at];
      exits[at] =
          Math.max(
              exits[at],
              start[at]
                  + within(
                      call.exit(),
                      time,
                      change.idealNetwork()
                          ? 0
                          : change.altersNetwork()
                              ? network.collective(time, own.stepBytes(), collective.size(), change)
                              : time));
    }
    if (all && collective.size() == ranks && own.call.exchange() == MpiCall.Exchange.ALL) {
      clocks[call.rank].phase++;
      clocks[call.rank].worked = false;
    }
  }

  /** What takes some time up to an end changes only as far as it lies in the range. */
  private long within(long end, double time, double changed) {
    double share =
        time < 1
            ? part.contains(end) ? 1 : 0
            : (double) part.overlap(end - Math.round(time), end) / (double) Math.round(time);
    return Math.round(time + share * (changed - time));
  }

  private static long[] latest(List<ReplayEvent> joins, ReplayedParticipant own) {
    long[] latest = own.join.stamp().clone();
    for (ReplayEvent join : joins) {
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
