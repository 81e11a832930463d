package io.echogram.analysis.predict;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.replay.Dependency;
import io.echogram.analysis.replay.QuickestTransfers;
import io.echogram.analysis.replay.ReplayEvent;
import io.echogram.analysis.replay.ReplayRules;
import io.echogram.analysis.replay.ReplayedCall;
import io.echogram.analysis.replay.ReplayedCollective;
import io.echogram.analysis.replay.ReplayedMessage;
import io.echogram.analysis.replay.ReplayedParticipant;
import io.echogram.analysis.replay.Timer;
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
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a run's calls new times, under several changes at once. The first change is none.
 *
 * <p>A call ends when the last transfer that it completes does. A transfer begins when both ends
 * are ready, or the send alone if it is eager. If it was the last thing that its call waited for,
 * it takes as long as it did. Any other was hidden, and takes the mean time of similar transfers.
 * So with no change, every call ends when it did in the recording.
 *
 * <p>Polls and probes are waiting if they lead up to a transfer that was still under way. Otherwise
 * they keep their time, as in a program that calls MPI_Test after each small piece of work.
 */
final class TimedReplay implements ReplayRules {
  /** Polls that are closer together than this are a loop with nothing else in it. */
  private static final long SPINNING_NS = 2000;

  /**
   * A call that takes less than this part of a transfer's time has found it complete, if it could
   * be.
   */
  private static final int FOUND_COMPLETE = 10;

  private static final int COUNT = 4;
  private static final int SUM = 5;

  private final RunView run;
  private final Part part;
  private final Catalog names;
  private final Change[] changes;
  private final NetworkModel network;
  private final WorkScaling scaling;
  private final RankClock[] clocks;
  private final List<Activity.Rank> ranks;
  private final long lastToFinalize;
  private final Cells seen = new Cells(4, List.of(Cells.Fold.SUM, Cells.Fold.SUM));
  private final double[] work;
  private final long[] exits;
  private final long[] starts;
  private @Nullable ToDoubleFunction<EvenWork.Piece> pieces;
  private int resized;
  private @Nullable LinkSharing sharing;
  private @Nullable TransferLog log;

  /**
   * @param others the changes after the first
   */
  TimedReplay(RunView run, Part part, List<Change> others) {
    this.run = run;
    this.part = part;
    changes = Stream.concat(Stream.of(Change.NONE), others.stream()).toArray(Change[]::new);
    names = run.catalog();
    network = NetworkModel.of(run);
    scaling = new WorkScaling(run, List.of(changes));
    clocks = new RankClock[names.containers().size()];
    Arrays.setAll(
        clocks, rank -> new RankClock(Math.max(run.start(), names.born(rank)), changes.length));
    ranks = Activity.of(run).mpiRanks();
    lastToFinalize = ranks.stream().mapToLong(rank -> rank.finalizeEntry).max().orElseThrow();
    work = new double[changes.length];
    exits = new long[changes.length];
    starts = new long[changes.length];
  }

  /** Under the last change, each piece of work takes as long as this says. */
  TimedReplay resizing(@Nullable ToDoubleFunction<EvenWork.Piece> pieces) {
    this.pieces = pieces;
    resized = changes.length - 1;
    return this;
  }

  /** In place of resizing them, adds the pieces of work as they are under one change. */
  TimedReplay measuring(int change, EvenWork even) {
    pieces =
        piece -> {
          even.add(piece);
          return piece.work();
        };
    resized = change;
    return this;
  }

  /** Only for a replay with one other change. */
  TimedReplay sharing(LinkSharing sharing) {
    this.sharing = sharing;
    return this;
  }

  TimedReplay logging(@Nullable TransferLog log) {
    this.log = log;
    return this;
  }

  /** The length of the whole run under each change. */
  long[] durations() {
    Walk.through(run, this);
    long[] ends = new long[changes.length];
    Arrays.fill(ends, run.start());
    long recordedEnd = run.start();
    for (Activity.Rank rank : Activity.of(run).ranks()) {
      // SimGrid keeps a rank until all have ended.
      long end = network.simulated && rank.finalized ? rank.lastSeen : rank.end();
      RankClock clock = clocks[rank.id];
      recordedEnd = Math.max(recordedEnd, end);
      workUntil(rank.id, Values.NONE, end);
      if (rank.usesMpi) {
        endPiece(rank.id, Values.NONE, end, end);
      }
      clock.stopPolling(false);
      Arrays.setAll(ends, change -> Math.max(ends[change], clock.changed[change]));
    }
    long tail = run.end() - recordedEnd;
    return Arrays.stream(ends).map(end -> end - run.start() + tail).toArray();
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
    RankClock clock = clocks[call.rank];
    workUntil(call.rank, call.site(), call.entry);
    if (pieces != null
        && (call.first() != null || isPollOrProbe(call) || kind(call) == MpiCall.Kind.FINALIZE)) {
      endPiece(call.rank, call.site(), call.entry, call.exit());
    }
    long[] stamp = null;
    for (ReplayEvent event = call.first(); event != null && event.begins(); event = event.next()) {
      // A probe's waiting is done by the receive that it leads to, even through an MPI_Irecv.
      if (event.kind != ReplayEvent.Kind.POST) {
        event.ordinal = clock.begun++;
        stamp = clock.polling[0] > 0 ? null : stamp;
        clock.stopPolling(false);
      }
      event.stamp = stamp = stamp == null ? Arrays.copyOf(clock.changed, changes.length) : stamp;
      if (sharing != null) {
        sharing.begin(event);
      }
    }
  }

  @Override
  public @Nullable Dependency needs(ReplayEvent event) {
    Dependency unshared = ReplayRules.super.needs(event);
    return sharing == null || !isTransfer(event)
        ? unshared
        : sharing.needs(event, unshared == null || unshared.isOpen() ? null : unshared);
  }

  @Override
  public boolean needsReceive(ReplayEvent sent) {
    ReplayedMessage message = sent.message();
    return message
        .mode()
        .neededReceive(
            message.blocking(), message.send().entry, message.post().entry, sent.callExit);
  }

  @Override
  public @Nullable Dependency needsMember(ReplayedParticipant own) {
    ReplayedCollective collective = own.collective();
    return collective.awaitsAll(own)
        ? collective
        : collective.awaitedBy(own).stream()
            .filter(join -> !join.isOpen())
            .findFirst()
            .orElse(null);
  }

  @Override
  public long resumesAt(Activity.Rank rank) {
    RankClock clock = clocks[rank.id];
    return sharing != null && clock.recorded < (rank.finalized ? rank.finalizeEntry : rank.end())
        ? clock.changed[LinkSharing.CHANGED]
        : Long.MAX_VALUE;
  }

  @Override
  public boolean passTime(long limit, Consumer<Timer> open) {
    return sharing != null && sharing.advance(limit, open);
  }

  @Override
  public void leave(ReplayedCall call) {
    RankClock clock = clocks[call.rank];
    long entry = Math.min(clock.recorded, call.exit());
    clock.recorded = Math.max(clock.recorded, call.exit());
    if (call.first() == null && isPollOrProbe(call)) {
      clock.polled.set(call.site());
      clock.probed |= !kind(call).isTest();
      clock.spins += kind(call).isPoll() ? call.calls() : 0;
      for (int change = 0; change < changes.length; change++) {
        clock.polling[change] += call.exit() - entry;
      }
      return;
    }
    clock.spins = 0;
    ReplayEvent last = null;
    double latest = Double.NEGATIVE_INFINITY;
    // Tests of other requests did not wait for this call's.
    boolean ledUp = clock.probed || (call.site() != Values.NONE && clock.polled.get(call.site()));
    long since = entry - (ledUp ? clock.polling[0] : 0);
    for (ReplayEvent event = call.first(); event != null; event = event.next()) {
      double due =
          isTransfer(event)
              ? (double) (began(event) - since)
                  + (event.kind == ReplayEvent.Kind.LEFT
                      ? 0
                      : network.least(event.message().bytes()))
              : Double.NEGATIVE_INFINITY;
      if (due > latest) {
        latest = due;
        last = event;
      }
    }
    if (last == null) {
      takeOwnTime(call, entry);
      return;
    }
    boolean waited =
        latest > 0 || (call.exit() - since) * FOUND_COMPLETE >= call.exit() - began(last);
    clock.stopPolling(waited && ledUp);
    if (!waited) {
      takeOwnTime(call, entry);
    }
    System.arraycopy(clock.changed, 0, exits, 0, exits.length);
    for (ReplayEvent event = call.first(); event != null; event = event.next()) {
      if (isTransfer(event)) {
        complete(call, event, waited && event == last);
      }
    }
    System.arraycopy(exits, 0, clock.changed, 0, exits.length);
  }

  private MpiCall.Kind kind(ReplayedCall call) {
    return names.call(call.site()).kind();
  }

  /** Its time is the file system's, and no network changes it. */
  private boolean isOnFile(ReplayedCall call) {
    return names.call(call.site()).isOnFile();
  }

  private boolean isPollOrProbe(ReplayedCall call) {
    return kind(call) == MpiCall.Kind.PROBE || kind(call).isPoll();
  }

  /** For a call that waited for no transfer. */
  private void takeOwnTime(ReplayedCall call, long entry) {
    if (call.exit() == entry) {
      return;
    }
    boolean held = kind(call) == MpiCall.Kind.FINALIZE && lastToFinalize <= call.exit();
    double own = (double) (call.exit() - (held ? Math.max(entry, lastToFinalize) : entry));
    for (int change = 0; change < changes.length; change++) {
      clocks[call.rank].changed[change] +=
          part.change(
              call.exit(),
              own,
              call.first() != null && changes[change].idealNetwork() && !isOnFile(call)
                  ? 0
                  : scaling.call(change, call.rank, call.site(), own));
    }
  }

  /**
   * @param site the call that ends the work, or NONE
   */
  private void workUntil(int rank, int site, long time) {
    RankClock clock = clocks[rank];
    long length = time - clock.recorded;
    if (length <= 0) {
      return;
    }
    boolean spinning = length <= clock.spins * SPINNING_NS;
    if (!spinning && length > clock.polling[0]) {
      clock.stopPolling(false);
    }
    long inside = part.scope().overlap(clock.recorded, time);
    long from = Math.max(clock.recorded, part.scope().from());
    scaling.work(rank, site, from, from + inside, work);
    long[] into = spinning && clock.polling[0] > 0 ? clock.polling : clock.changed;
    for (int change = 0; change < work.length; change++) {
      into[change] += length - inside + Math.round(work[change]);
    }
    clock.piece += spinning ? 0 : work[resized];
    clock.spins = 0;
    clock.recorded = time;
  }

  /** Ends the work before a call. */
  private void endPiece(int rank, int site, long entry, long exit) {
    RankClock clock = clocks[rank];
    if (pieces != null && (clock.piece > 0 || part.share(entry, exit) > 0)) {
      // A receive can be posted in a call that is not known, and then the call before tells the
      // place.
      int place = site == Values.NONE ? -2 - clock.lastSite : site;
      double changed =
          pieces.applyAsDouble(
              new EvenWork.Piece(
                  rank,
                  clock.phase,
                  clock.pieces++,
                  place,
                  clock.piece,
                  part.scope().overlap(entry, exit)));
      clock.changed[resized] += Math.round(changed - clock.piece);
    }
    clock.piece = 0;
    clock.lastSite = site == Values.NONE ? clock.lastSite : site;
  }

  private boolean isTransfer(ReplayEvent event) {
    return event.kind == ReplayEvent.Kind.RECEIVED
        || event.kind == ReplayEvent.Kind.LEFT
        || (event.kind == ReplayEvent.Kind.SENT && needsReceive(event));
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

  /** When it begins under each change. */
  private long[] begins(ReplayedCall call, ReplayEvent event) {
    if (event.kind == ReplayEvent.Kind.LEFT) {
      return event.participant().collective().readyStamp(event.participant());
    }
    // An end has no stamp only where a cycle of waits was broken.
    long[] own = clocks[call.rank].changed;
    long[] sent = Objects.requireNonNullElse(event.message().send().stamp, own);
    long[] posted =
        flowsAtOnce(event) ? sent : Objects.requireNonNullElse(event.message().post().stamp, own);
    for (int change = 0; change < starts.length; change++) {
      starts[change] = Math.max(sent[change], posted[change]);
    }
    return starts;
  }

  /**
   * @param observed whether it is the last thing that the call waited for
   */
  private void complete(ReplayedCall call, ReplayEvent event, boolean observed) {
    long[] start = begins(call, event);
    boolean onFile = event.kind == ReplayEvent.Kind.LEFT && event.participant().call.isOnFile();
    double time = recordedTime(call, event, Math.max(0, call.exit() - start[0]), observed);
    for (int at = 0; at < exits.length; at++) {
      long end =
          start[at]
              + part.change(
                  start[0] + Math.round(time),
                  time,
                  onFile
                      ? scaling.call(at, call.rank, call.site(), time)
                      : network.changed(event, time, changes[at]));
      exits[at] =
          Math.max(
              exits[at],
              sharing != null && at == LinkSharing.CHANGED
                  ? sharing.end(event, start[at], end)
                  : end);
    }
    ReplayedParticipant own = event.kind == ReplayEvent.Kind.LEFT ? event.participant() : null;
    boolean heldAll = own != null && own.collective().awaitsAll(own);
    if (log != null && (own == null || !heldAll || !own.hasLargeBlocks())) {
      // A member that waits for all sends its data meanwhile. A root's is that of the others.
      log.add(
          event,
          own != null && heldAll ? own.join.entry : start[0],
          Math.round(time),
          heldAll ? start[0] : call.exit(),
          observed);
    }
    if (own != null
        && heldAll
        && own.collective().size() == ranks.size()
        && own.call.exchange() == MpiCall.Exchange.ALL) {
      clocks[call.rank].phase++;
      clocks[call.rank].pieces = 0;
    }
  }

  /**
   * @param atMost from its start until its call returned
   */
  private double recordedTime(ReplayedCall call, ReplayEvent event, long atMost, boolean observed) {
    ReplayedParticipant own = event.kind == ReplayEvent.Kind.LEFT ? event.participant() : null;
    int cell =
        own != null
            ? seen.at(
                call.rank,
                -own.collective().size(),
                own.call.name().hashCode(),
                QuickestTransfers.sizeClass(own.bytes))
            : seen.at(
                event.message().send().rank,
                event.message().post().rank,
                event.kind.ordinal(),
                QuickestTransfers.sizeClass(event.message().bytes()));
    if (observed) {
      seen.add(cell, COUNT, 1);
      seen.add(cell, SUM, atMost);
      return (double) atMost;
    }
    double similar =
        seen.get(cell, COUNT) > 0
            ? (double) seen.get(cell, SUM) / (double) seen.get(cell, COUNT)
            : own != null
                ? NetworkModel.steps(own.collective().size()) * network.least(own.stepBytes())
                : network.least(event.message().bytes());
    return Math.min(similar, (double) atMost);
  }
}
