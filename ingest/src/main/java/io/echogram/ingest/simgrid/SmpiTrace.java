package io.echogram.ingest.simgrid;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.collector.MpiJob;
import io.echogram.ingest.collector.MpiRank;
import io.echogram.ingest.collector.MpiThread;
import io.echogram.ingest.collector.RecordedSite;
import io.echogram.ingest.trace.Collective;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Limits;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.MpiCall.Kind;
import io.echogram.schemas.TraceFormats;
import io.echogram.schemas.rows.CompletingCall;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the states and links of SMPI's ranks into MPI's messages and collectives. A link passes
 * through {@link SmpiLinks} (is it a message?), {@link PeerCorrection} (with whom?) and the
 * receiver's {@link Inbox} (which one?).
 */
public final class SmpiTrace {
  private static final Pattern RANK = Pattern.compile("rank-(\\d{1,6})");
  private static final Pattern ACTOR = Pattern.compile("(\\d{1,6})-\\d+");
  private static final Pattern INTERNALS =
      Pattern.compile("tracing/smpi/internals:(yes|on|true|1)\\b");

  private static final Pattern DETACHED =
      Pattern.compile("smpi/send-is-detached-thresh:(\\d{1,18})");
  private static final long DEFAULT_DETACHED_BYTES = 65_536;

  /** A gap this long may hide a receive, however slow the messages so far have been. */
  private static final long LONG_GAP_NS = 20_000;

  private final TraceSink sink;
  private final PeerCorrection peers;
  private final SmpiLinks links;
  private final Inbox.Shared inboxes = new Inbox.Shared();
  private final List<SmpiRank> ranks = new ArrayList<>();
  private final Actors actors;
  private final MpiJob job;
  private int running;
  private boolean collected;

  /** Takes the input's name, for positions, and the simulation's command line or nothing. */
  public SmpiTrace(TraceSink sink, String name, String command) {
    this.sink = sink;
    peers = new PeerCorrection(sink, name);
    long detached = detachedBelow(command);
    links = new SmpiLinks(sink, peers, detached);
    actors = new Actors(sink);
    job = new MpiJob(sink, this::container, RecordedSite::told, (sender, receiver) -> detached);
    if (INTERNALS.matcher(command).find()) {
      links.foundInternals();
    }
  }

  /** SMPI lets a smaller send go on without its receiver. */
  private static long detachedBelow(String command) {
    Matcher setting = DETACHED.matcher(command);
    return setting.find() ? Long.parseLong(setting.group(1)) : DEFAULT_DETACHED_BYTES;
  }

  /** The rank that a new container is, or null if it is none. */
  public @Nullable SmpiRank create(int container, String name, String type) {
    Matcher matcher = RANK.matcher(name);
    if (!type.equals("MPI") || !matcher.matches()) {
      return null;
    }
    int number = Integer.parseInt(matcher.group(1));
    if (number > Limits.CONTAINERS) {
      return null;
    }
    SmpiRank rank = new SmpiRank(container, number, new Inbox(sink, inboxes), new OpenSends(sink));
    ranks.add(rank);
    peers.add(rank);
    sink.rank(container, number);
    running++;
    return rank;
  }

  public Actors actors() {
    return actors;
  }

  /** Takes a record of Echogram's preloaded library. */
  public void recorded(int number, byte[] record) throws Damage {
    SmpiRank rank = peers.rank(number);
    if (rank == null || rank.lane == NONE) {
      throw Damage.unreadable("rank-" + number + " has not called MPI_Init");
    }
    if (rank.recorded == null) {
      if (!collected) {
        collected = true;
        sink.describe(TraceFormats.COLLECTED, "yes");
      }
      rank.records = new MpiRank(job, number);
      rank.records.beganBefore();
      rank.recorded = new MpiThread(rank.records, rank.lane, LongUnaryOperator.identity());
    }
    rank.recorded.accept(record);
  }

  private int container(int number) {
    SmpiRank rank = peers.rank(number);
    return rank == null ? NONE : rank.container;
  }

  /** The rank that runs as an actor of this name, or null. */
  public @Nullable SmpiRank rankOfActor(String name) {
    Matcher matcher = ACTOR.matcher(name);
    return matcher.matches() ? peers.rank(Integer.parseInt(matcher.group(1))) : null;
  }

  /** The ranks that have neither left MPI_Finalize nor been destroyed. */
  public int running() {
    return running;
  }

  /** Call after the sink's own {@code enter}. */
  public void enter(SmpiRank rank, int lane, MpiCall call, long time) {
    settle(rank);
    rank.lane = lane;
    rank.expectsDouble = false;
    rank.depth++;
    if (rank.call.kind() == Kind.NOT_MPI && !links.internals) {
      noteChances(rank, call.kind(), time);
    }
    rank.changed = time;
    if (!call.isMpi() || rank.call.kind() == Kind.COLLECTIVE) {
      return;
    }
    endCall(rank, time);
    rank.call = call;
    rank.callDepth = rank.depth;
    rank.entered = time;
    rank.starts = rank.ends = 0;
    if (call.kind() == Kind.IRECV) {
      rank.open.post(time);
    }
  }

  /** Notes the moments at which the rank may have received something without a record. */
  private void noteChances(SmpiRank rank, Kind next, long time) {
    if (rank.polled != UNKNOWN && !next.isTest() && next != Kind.NOT_MPI) {
      peers.accept(new Step(Step.Kind.POLL, rank, rank.polled));
      rank.polled = UNKNOWN;
    }
    if (rank.changed != UNKNOWN
        && time - rank.changed > Math.min(inboxes.quickest / 2, LONG_GAP_NS)) {
      peers.accept(new Step(Step.Kind.GAP, rank, time));
      boolean waits = next == Kind.WAIT || next == Kind.WAITALL || next == Kind.WAITANY;
      if (rank.open.size() > 0 && !waits && !next.isTest()) {
        // MPI_Waitsome has no state of its own.
        peers.accept(new Step(Step.Kind.POLL, rank, time));
      }
    }
  }

  /** Call before the sink's own {@code leave}. */
  public void leave(SmpiRank rank, long time) {
    rank.changed = time;
    if (rank.depth > 0 && rank.depth-- == rank.callDepth) {
      endCall(rank, time);
    }
  }

  private void endCall(SmpiRank rank, long time) {
    switch (rank.call.kind()) {
      case WAITALL -> {
        links.endWait(rank, time);
        if (!rank.sends.isEmpty()) {
          rank.sends.completeAll(sink.completing(rank.lane, time), rank.ends == 0);
        }
      }
      case WAITANY -> {
        links.endWait(rank, time);
        unsettle(rank, time);
      }
      case WAIT -> {
        rank.expectsDouble = rank.ends > 0;
        unsettle(rank, time);
      }
      case REPLAYED -> unsettle(rank, time);
      case TEST, TESTALL, WAITSOME -> endTest(rank, time);
      case START -> {
        if (rank.starts + rank.ends == 0) {
          rank.open.post(rank.entered);
        }
      }
      case COLLECTIVE, NONBLOCKING_COLLECTIVE ->
          sink.collective(
              new Collective(
                  rank.container,
                  rank.lane,
                  NONE,
                  rank.call.name(),
                  NONE,
                  rank.entered,
                  time,
                  UNKNOWN,
                  UNKNOWN,
                  rank.call.kind() == Kind.COLLECTIVE));
      case FINALIZE -> {
        rank.finalized = true;
        stop(rank, time);
      }
      default -> {}
    }
    rank.call = MpiCall.NOT_MPI;
  }

  private void unsettle(SmpiRank rank, long time) {
    if (rank.call.kind() == Kind.REPLAYED || !rank.sends.isEmpty()) {
      rank.unsettled = rank.call;
      rank.lastStay = sink.completing(rank.lane, time);
    }
  }

  /**
   * A wait that had no receive completed a send. A replay's call that took time and had no link was
   * a collective.
   */
  private void settle(SmpiRank rank) {
    CompletingCall completing = rank.lastStay;
    rank.lastStay = null;
    if (completing == null || rank.ends > 0) {
      return;
    }
    if (rank.unsettled.kind() != Kind.REPLAYED) {
      rank.sends.completeOldest(completing);
    } else if (rank.starts == 0 && rank.changed > rank.entered) {
      sink.collective(
          new Collective(
              rank.container,
              NONE,
              NONE,
              rank.unsettled.name(),
              NONE,
              rank.entered,
              rank.changed,
              UNKNOWN,
              UNKNOWN,
              true,
              completing,
              true));
    }
  }

  private void endTest(SmpiRank rank, long time) {
    rank.hasTested = true;
    if (!links.internals && rank.ends == 0 && rank.open.size() > 0) {
      rank.open.test();
      rank.polled = time;
    }
  }

  public void send(SmpiRank rank, SmpiKey key, long time, long bytes, int label, long line) {
    if (!SmpiLinks.isRecorded(rank, key)) {
      links.start(rank, key, time, bytes, label, line);
    }
  }

  public void receive(SmpiRank rank, SmpiKey key, long time, int label, long line) {
    if (!SmpiLinks.isRecorded(rank, key)) {
      links.end(rank, key, time, label, line);
    }
  }

  /** Call before the sink's own {@code destroy}. */
  public void destroy(SmpiRank rank, long time) {
    links.endWait(rank, time);
    stop(rank, time);
  }

  private void stop(SmpiRank rank, long time) {
    if (!rank.stopped) {
      finishRecords(rank);
      settle(rank);
      rank.sends.completeAll(null, false);
      rank.stopped = true;
      running--;
      peers.accept(new Step(Step.Kind.STOP, rank, time));
    }
  }

  private static void finishRecords(SmpiRank rank) {
    if (rank.records != null) {
      rank.records.finish(rank.finalized);
    }
  }

  /** Passes on all that still waits, at the end of the input. */
  public void finish() {
    actors.finish();
    ranks.stream().filter(rank -> !rank.stopped).forEach(SmpiTrace::finishRecords);
    for (SmpiRank rank : ranks) {
      links.endWait(rank, rank.lastArrival);
      peers.accept(new Step(Step.Kind.STOP, rank, rank.changed));
    }
    peers.release();
    for (SmpiRank rank : ranks) {
      if (links.internals) {
        break;
      }
      if (rank.finalized ? rank.open.size() > 0 : rank.open.anyTested()) {
        sink.omitsReceives(
            rank.container, rank.hasTested ? Excuses.POLLING : Excuses.NO_COMPLETION);
      } else if (rank.finalized && rank.inbox.mayHaveOpenBorder()) {
        sink.omitsReceives(rank.container, Excuses.SENDRECV);
      }
    }
  }
}
