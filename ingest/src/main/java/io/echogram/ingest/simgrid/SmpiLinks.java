package io.echogram.ingest.simgrid;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.simgrid.SmpiRank.Arrival;
import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.MpiCall.Kind;
import io.echogram.schemas.Repair;
import io.echogram.schemas.anomaly.SmpiAnomalies;
import java.util.List;

/**
 * Decides from the enclosing call what a link's start or end is: a message, a double or neither.
 */
final class SmpiLinks {
  private static final int ANY_TAG = -444;
  private static final int PROC_NULL = -666;
  private static final int PUT_TAG = -6666;

  /** Tags from here down serve one-sided calls; the other negative ones serve collectives. */
  private static final int ONE_SIDED_TAGS = -6660;

  private static final int MOST_ARRIVALS = 1 << 16;

  private final TraceSink sink;
  private final PeerCorrection peers;
  private final long detachedBelow;

  /** The trace was made with tracing/smpi/internals. */
  boolean internals;

  SmpiLinks(TraceSink sink, PeerCorrection peers, long detachedBelow) {
    this.detachedBelow = detachedBelow;
    this.sink = sink;
    this.peers = peers;
  }

  void foundInternals() {
    internals = true;
    peers.learn(Repair.PERSISTENT, false);
  }

  /** Of the links within a recorded call, only those that carry out a collective add anything. */
  static boolean isRecorded(SmpiRank rank, SmpiKey key) {
    return rank.recorded != null
        && (key.tag >= 0 || key.tag == ANY_TAG || key.tag <= ONE_SIDED_TAGS);
  }

  void start(SmpiRank rank, SmpiKey key, long time, long bytes, int label, long line) {
    Kind call = rank.call.kind();
    // Keys hold process ids or ranks, by version; the rank's own entry tells which.
    int peer = key.destination - key.source + rank.number;
    if (key.tag <= ONE_SIDED_TAGS) {
      oneSided(rank, peer, key.tag, bytes, time);
      return;
    }
    boolean collective = key.tag < 0 || call == Kind.COLLECTIVE;
    boolean persistent = call == Kind.START || call == Kind.STARTALL;
    boolean sendrecv = isSendrecv(call);
    if (!collective && rank.starts++ > 0 && (call == Kind.SEND || call == Kind.ISEND || sendrecv)) {
      foundInternals();
      if (sendrecv) {
        peers.learn(Repair.SENDRECV, peer != rank.firstPeer);
      }
      dropDouble();
      return;
    }
    rank.firstPeer = peer;
    if (key.destination < 0 && !persistent) {
      sink.anomaly(SmpiAnomalies.NOT_A_MESSAGE, "a send to MPI_PROC_NULL");
      return;
    }
    End end = describe(sink.send(rank.container, rank.lane, time), key.tag, label, line);
    end.bytes = bytes;
    if (collective) {
      emitCollective(end, peer);
      return;
    }
    Step step = new Step(Step.Kind.SEND, rank, time);
    step.peer = key.destination < 0 ? PeerCorrection.PAST_THE_END : peer;
    step.tag = key.tag;
    end.bufferedBelow = detachedBelow;
    if (persistent || (call == Kind.ISEND && !rank.call.name().equals("MPI_Bsend"))) {
      rank.sends.post(end);
    }
    step.end = end;
    if (persistent) {
      step.quirk = Repair.PERSISTENT;
    } else if (sendrecv) {
      step.quirk = Repair.SENDRECV;
      step.inSendrecv = true;
      end.excuse = internals ? null : Excuses.SENDRECV;
    }
    peers.accept(step);
  }

  private void oneSided(SmpiRank rank, int peer, int tag, long bytes, long time) {
    SmpiRank target = peers.rank(peer);
    Kind call = rank.call.kind();
    if (target != null && tag == PUT_TAG && (call == Kind.PUT || call == Kind.ACCUMULATE)) {
      sink.transfer(
          rank.container, target.container, call == Kind.PUT ? "put" : "atomic", bytes, time);
    } else {
      sink.anomaly(SmpiAnomalies.NOT_A_MESSAGE, "a link within a one-sided call");
    }
  }

  void end(SmpiRank rank, SmpiKey key, long time, int label, long line) {
    Kind call = rank.call.kind();
    int peer = key.source < 0 ? Step.ANY : key.source - key.destination + rank.number;
    if (key.tag <= ONE_SIDED_TAGS) {
      sink.anomaly(SmpiAnomalies.NOT_A_MESSAGE, "a link within a one-sided call");
    } else if ((key.tag < 0 && key.tag != ANY_TAG) || call == Kind.COLLECTIVE) {
      End end = describe(sink.receive(rank.container, rank.lane, time), key.tag, label, line);
      end.causal = true;
      emitCollective(end, peer);
    } else {
      ownEnd(rank, new Arrival(peer, key.source, key.tag, label, line), time);
    }
  }

  private void ownEnd(SmpiRank rank, Arrival arrival, long time) {
    rank.ends++;
    switch (rank.call.kind()) {
      case START, STARTALL -> {
        rank.open.post(rank.entered);
        peers.learn(Repair.PERSISTENT, true);
        sink.anomaly(SmpiAnomalies.PERSISTENT_REPAIRED, "MPI_Start is written as a receive");
      }
      case WAITALL, WAITANY -> {
        rank.arrivals.add(arrival);
        rank.lastArrival = time;
        if (rank.arrivals.size() == MOST_ARRIVALS) {
          endWait(rank, time);
        }
      }
      case RECV -> receive(rank, arrival, time, UNKNOWN, false);
      case SENDRECV, ISENDRECV -> {
        if (rank.ends > 1) {
          dropDouble();
        } else {
          receive(rank, arrival, time, UNKNOWN, rank.starts > 1);
        }
      }
      default -> {
        if (rank.expectsDouble) {
          rank.expectsDouble = false;
          foundInternals();
          dropDouble();
        } else {
          boolean doubled = internals && rank.call.kind() == Kind.WAIT;
          receive(rank, arrival, time, rank.open.complete(1), doubled);
        }
      }
    }
  }

  /**
   * Under internals, the receives of one wait are written as they arrive, with their real sources,
   * and all again when it returns. The first are kept, with the time of the second.
   */
  void endWait(SmpiRank rank, long time) {
    List<Arrival> arrivals = rank.arrivals;
    int count = arrivals.size();
    int most = rank.call.kind() == Kind.WAITANY ? 1 : rank.open.size();
    if (!internals && most > 0 && count > most && count <= 2 * most && repeats(arrivals)) {
      foundInternals();
    }
    int kept = internals && repeats(arrivals) ? count / 2 : count;
    for (int i = 0; i < count; i++) {
      if (i < kept) {
        receive(rank, arrivals.get(i), time, rank.open.complete(kept - i), kept < count);
      } else {
        dropDouble();
      }
    }
    arrivals.clear();
  }

  private static boolean isSendrecv(Kind call) {
    return call == Kind.SENDRECV || call == Kind.ISENDRECV;
  }

  private static boolean repeats(List<Arrival> arrivals) {
    long balance = 0;
    for (int i = 0; i < arrivals.size(); i++) {
      balance += (i < arrivals.size() / 2 ? 1L : -1L) * arrivals.get(i).tag();
    }
    return arrivals.size() % 2 == 0 && balance == 0;
  }

  private void receive(SmpiRank rank, Arrival arrival, long time, long posted, boolean doubled) {
    if (arrival.source() == PROC_NULL) {
      sink.anomaly(SmpiAnomalies.NOT_A_MESSAGE, "a receive from MPI_PROC_NULL");
      return;
    }
    End end = sink.receive(rank.container, rank.lane, time);
    describe(end, arrival.tag(), arrival.label(), arrival.line());
    end.causal = true;
    end.excuse = Excuses.NO_SEND;
    if (posted != UNKNOWN) {
      end.posted = posted;
    }
    Step step = new Step(Step.Kind.RECEIVE, rank, time);
    step.end = end;
    step.peer = arrival.peer();
    step.inSendrecv = isSendrecv(rank.call.kind());
    if (doubled) {
      end.repairs |= Repair.DOUBLED.bit();
    }
    if (step.peer == Step.ANY) {
      end.repairs |= Repair.ANY_SOURCE.bit();
      sink.anomaly(SmpiAnomalies.ANY_SOURCE_REPAIRED, "a receive does not name its sender");
    } else if (step.inSendrecv && !doubled) {
      step.quirk = Repair.SENDRECV;
    }
    if (arrival.tag() == ANY_TAG) {
      end.repairs |= Repair.ANY_TAG.bit();
      sink.anomaly(SmpiAnomalies.ANY_TAG_REPAIRED, "a receive does not name its tag");
    } else {
      step.tag = arrival.tag();
    }
    peers.accept(step);
  }

  private static End describe(End end, int tag, int label, long line) {
    end.tag = tag == ANY_TAG ? UNKNOWN : tag;
    end.label = label;
    end.line = line;
    return end;
  }

  private void emitCollective(End end, int peerNumber) {
    if (!internals) {
      foundInternals();
    }
    end.collective = true;
    SmpiRank peer = peers.rank(peerNumber);
    if (peer != null) {
      end.peer = peer.container;
    } else if (peerNumber != Step.ANY) {
      peers.strand(end);
      return;
    }
    sink.emit(end);
  }

  private void dropDouble() {
    sink.anomaly(SmpiAnomalies.DOUBLE_DROPPED, "a send or a receive is written twice");
  }
}
