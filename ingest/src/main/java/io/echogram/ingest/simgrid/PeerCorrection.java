package io.echogram.ingest.simgrid;

import static io.echogram.schemas.Repair.PERSISTENT;
import static io.echogram.schemas.Repair.SENDRECV;

import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Repair;
import io.echogram.schemas.anomaly.SmpiAnomalies;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Corrects the peers of MPI_Sendrecv (one too low) and MPI_Start (one too high), if this trace has
 * them wrong. The trace itself decides, by a peer that exists or a receive that fits under one
 * reading only. Until then, which is seldom beyond the first receive, all steps wait in order.
 */
final class PeerCorrection {
  private static final int MOST_WAITING = 4096;
  private static final List<Repair> QUIRKS = List.of(SENDRECV, PERSISTENT);

  /** What MPI_Start writes when one too high is beyond the last rank. */
  static final int PAST_THE_END = Integer.MAX_VALUE;

  private final TraceSink sink;
  private final String name;
  private final Map<Repair, Boolean> wrong = new EnumMap<>(Repair.class);
  private final List<Step> waiting = new ArrayList<>();
  private final List<@Nullable SmpiRank> ranks = new ArrayList<>();

  PeerCorrection(TraceSink sink, String name) {
    this.sink = sink;
    this.name = name;
  }

  void add(SmpiRank rank) {
    while (ranks.size() <= rank.number) {
      ranks.add(null);
    }
    ranks.set(rank.number, rank);
  }

  @Nullable SmpiRank rank(int number) {
    return number >= 0 && number < ranks.size() ? ranks.get(number) : null;
  }

  /** The first evidence stands. */
  void learn(Repair quirk, boolean isWrong) {
    if (wrong.putIfAbsent(quirk, isWrong) == null && waiting.stream().allMatch(this::decided)) {
      release();
    }
  }

  void accept(Step step) {
    Repair quirk = step.quirk;
    if (quirk != null && !decided(step)) {
      boolean exists = rank(step.peer) != null;
      if (exists != (rank(peer(step, quirk, true)) != null)) {
        learn(quirk, !exists);
      }
    }
    if (waiting.isEmpty() && decided(step)) {
      pass(step);
      return;
    }
    waiting.add(step);
    if (step.kind == Step.Kind.RECEIVE) {
      for (Repair doubted : QUIRKS) {
        if (!wrong.containsKey(doubted)
            && fits(step, doubted, true) != fits(step, doubted, false)) {
          learn(doubted, fits(step, doubted, true));
        }
      }
    }
    if (waiting.size() >= MOST_WAITING) {
      release();
    }
  }

  private boolean decided(Step step) {
    return step.quirk == null || wrong.containsKey(step.quirk);
  }

  private boolean fits(Step receive, Repair quirk, boolean isWrong) {
    int source = peer(receive, quirk, isWrong);
    for (Step send : waiting) {
      if (send.kind == Step.Kind.SEND
          && peer(send, quirk, isWrong) == receive.rank.number
          && (source == Step.ANY || source == send.rank.number)
          && (receive.tag == Step.ANY || receive.tag == send.tag)) {
        return true;
      }
    }
    return receive.rank.inbox.holds(source, receive.tag);
  }

  /** A step's peer, supposing that one quirk is, or is not, in this trace. */
  private int peer(Step step, Repair supposed, boolean isWrong) {
    Repair quirk = step.quirk;
    if (quirk == null || !(quirk == supposed ? isWrong : wrong.getOrDefault(quirk, true))) {
      return step.peer;
    }
    if (quirk == SENDRECV) {
      return step.peer + 1;
    }
    return step.peer == PAST_THE_END ? ranks.size() - 1 : step.peer - 1;
  }

  /** Without evidence, the trace is taken to be like those of SimGrid 3.32. */
  void release() {
    for (Step step : waiting) {
      if (step.quirk != null) {
        wrong.putIfAbsent(step.quirk, true);
      }
      pass(step);
    }
    waiting.clear();
  }

  private void pass(Step step) {
    End end = step.end;
    if (end == null) {
      step.rank.inbox.note(step);
      return;
    }
    Repair quirk = step.quirk;
    if (quirk != null && wrong.getOrDefault(quirk, true)) {
      repair(step, quirk, end);
    }
    SmpiRank peer = rank(step.peer);
    if (peer != null) {
      end.peer = peer.container;
    } else if (step.peer != Step.ANY) {
      strand(end);
      return;
    }
    if (peer != null && step.kind == Step.Kind.SEND) {
      peer.inbox.send(step, end);
    } else {
      step.rank.inbox.receive(step);
    }
  }

  private void repair(Step step, Repair quirk, End end) {
    step.peer = peer(step, quirk, true);
    end.repairs |= quirk.bit();
    String position = name + ":" + end.line;
    if (quirk == SENDRECV) {
      sink.anomaly(SmpiAnomalies.SENDRECV_REPAIRED, position, "MPI_Sendrecv's peer is 1 too low");
    } else {
      sink.anomaly(SmpiAnomalies.PERSISTENT_REPAIRED, position, "MPI_Start's peer is 1 too high");
      end.excuse = Excuses.PERSISTENT;
    }
  }

  /** Passes on an end whose peer is not in the trace, under a key that nothing else has. */
  void strand(End end) {
    end.keyed = true;
    end.key = end.line;
    end.excuse = Excuses.NO_SUCH_RANK;
    sink.emit(end);
  }
}
