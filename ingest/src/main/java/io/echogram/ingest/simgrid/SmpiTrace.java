package io.echogram.ingest.simgrid;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.simgrid.SmpiCall.Kind;
import io.echogram.ingest.trace.Collective;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Limits;
import java.util.ArrayList;
import java.util.List;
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
  private static final Pattern INTERNALS =
      Pattern.compile("tracing/smpi/internals:(yes|on|true|1)\\b");

  /** A gap this long may hide a receive, however slow the messages so far have been. */
  private static final long LONG_GAP_NS = 20_000;

  private final TraceSink sink;
  private final PeerCorrection peers;
  private final SmpiLinks links;
  private final Inbox.Shared inboxes = new Inbox.Shared();
  private final List<SmpiRank> ranks = new ArrayList<>();
  private int running;

  /** Takes the input's name, for positions, and the simulation's command line or nothing. */
  public SmpiTrace(TraceSink sink, String name, String command) {
    this.sink = sink;
    peers = new PeerCorrection(sink, name);
    links = new SmpiLinks(sink, peers);
    if (INTERNALS.matcher(command).find()) {
      links.foundInternals();
    }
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
    SmpiRank rank = new SmpiRank(container, number, new Inbox(sink, inboxes));
    ranks.add(rank);
    peers.add(rank);
    sink.rank(container, number);
    running++;
    return rank;
  }

  /** The ranks that have neither left MPI_Finalize nor been destroyed. */
  public int running() {
    return running;
  }

  /** Call after the sink's own {@code enter}. */
  public void enter(SmpiRank rank, int lane, SmpiCall call, long time) {
    rank.lane = lane;
    rank.expectsDouble = false;
    rank.depth++;
    if (rank.call.kind == Kind.OUTSIDE && !links.internals) {
      noteChances(rank, call.kind, time);
    }
    rank.changed = time;
    if (call.kind == Kind.OUTSIDE || rank.call.kind == Kind.COLLECTIVE) {
      return;
    }
    endCall(rank, time);
    rank.call = call;
    rank.callDepth = rank.depth;
    rank.entered = time;
    rank.starts = rank.ends = 0;
    if (call.kind == Kind.IRECV) {
      rank.open.post(time);
    }
  }

  /** Notes the moments at which the rank may have received something without a record. */
  private void noteChances(SmpiRank rank, Kind next, long time) {
    if (rank.polled != UNKNOWN && next != Kind.TEST && next != Kind.OUTSIDE) {
      peers.accept(new Step(Step.Kind.POLL, rank, rank.polled));
      rank.polled = UNKNOWN;
    }
    if (rank.changed != UNKNOWN
        && time - rank.changed > Math.min(inboxes.quickest / 2, LONG_GAP_NS)) {
      peers.accept(new Step(Step.Kind.GAP, rank, time));
      boolean waits = next == Kind.WAIT || next == Kind.WAITALL || next == Kind.WAITANY;
      if (rank.open.size() > 0 && !waits && next != Kind.TEST) {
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
    switch (rank.call.kind) {
      case WAITALL, WAITANY -> links.endWait(rank, time);
      case WAIT -> rank.expectsDouble = rank.ends > 0;
      case TEST -> endTest(rank, time);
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
                  rank.call.operation,
                  NONE,
                  rank.entered,
                  time,
                  UNKNOWN,
                  UNKNOWN,
                  rank.call.kind == Kind.COLLECTIVE));
      case FINALIZE -> {
        rank.finalized = true;
        stop(rank, time);
      }
      default -> {}
    }
    rank.call = SmpiCall.NO_CALL;
  }

  private void endTest(SmpiRank rank, long time) {
    if (!links.internals && rank.ends == 0 && rank.open.size() > 0) {
      rank.open.test();
      rank.polled = time;
    }
  }

  public void send(SmpiRank rank, SmpiKey key, long time, long bytes, int label, long line) {
    links.start(rank, key, time, bytes, label, line);
  }

  public void receive(SmpiRank rank, SmpiKey key, long time, int label, long line) {
    links.end(rank, key, time, label, line);
  }

  /** Call before the sink's own {@code destroy}. */
  public void destroy(SmpiRank rank, long time) {
    links.endWait(rank, time);
    stop(rank, time);
  }

  private void stop(SmpiRank rank, long time) {
    if (!rank.stopped) {
      rank.stopped = true;
      running--;
      peers.accept(new Step(Step.Kind.STOP, rank, time));
    }
  }

  /** Passes on all that still waits, at the end of the input. */
  public void finish() {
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
        sink.omitsReceives(rank.container, Excuses.POLLING);
      } else if (rank.finalized && rank.inbox.mayHaveOpenBorder()) {
        sink.omitsReceives(rank.container, Excuses.SENDRECV);
      }
    }
  }
}
