package io.echogram.ingest.simgrid;

import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.anomaly.SmpiAnomalies;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows the sends on their way to one rank, to tell the matcher what it cannot know: a wildcard's
 * real channel, and which sends went to receives that SimGrid left out. Sends are passed on at
 * once. A receive waits only if it has a choice of sends and a reason to doubt the first; what the
 * rank receives later then settles it. With too many sends to follow, MPI's order alone decides.
 */
final class Inbox {
  private static final int MOST_SENDS = 2048;
  private static final int MOST_SENDS_IN_ALL = 250_000;
  private static final int MOST_CHANCES = 1024;
  private static final int MOST_HELD = 256;

  /** What the inboxes of a trace share. */
  static final class Shared {
    int sends;

    /** The shortest time that a message has taken, or 0. */
    long quickest;

    /** An MPI_Sendrecv got a message that nobody is seen to send: the program has open borders. */
    boolean openBorders;
  }

  private final TraceSink sink;
  private final Shared shared;
  private final List<Step> chances = new ArrayList<>();
  private final List<Step> held = new ArrayList<>();
  private @Nullable Step first;
  private @Nullable Step last;
  private int sends;
  private int unrecorded;
  private int takenByPolls;
  private long order;
  private long lastPoll;
  private boolean overwhelmed;
  private boolean trusted;
  private boolean hadSendrecv;

  Inbox(TraceSink sink, Shared shared) {
    this.sink = sink;
    this.shared = shared;
  }

  boolean holds(int source, int tag) {
    for (Step send = first; send != null; send = send.next) {
      if ((source == Step.ANY || source == send.rank.number)
          && (tag == Step.ANY || tag == send.tag)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a send may have gone to an MPI_Sendrecv that left no record. */
  boolean mayHaveOpenBorder() {
    return (overwhelmed || sends > 0) && shared.openBorders;
  }

  void send(Step send, End end) {
    sink.emit(end);
    send.end = null;
    if (!overwhelmed && (sends == MOST_SENDS || shared.sends >= MOST_SENDS_IN_ALL)) {
      settle(held.size(), false);
      overwhelmed = true;
      shared.sends -= sends;
      sends = unrecorded = 0;
      first = last = null;
    }
    if (overwhelmed) {
      return;
    }
    send.order = order++;
    hadSendrecv |= send.inSendrecv;
    if (last == null) {
      first = send;
    } else {
      last.next = send;
    }
    last = send;
    sends++;
    shared.sends++;
  }

  /** Takes a poll, a gap or the rank's stop. */
  void note(Step step) {
    if (step.kind == Step.Kind.STOP) {
      settle(held.size(), step.rank.finalized);
    } else if (sends > unrecorded && chances.size() < MOST_CHANCES && matters(step)) {
      step.order = order++;
      chances.add(step);
      lastPoll = step.kind == Step.Kind.POLL ? step.order : lastPoll;
    }
  }

  /** A gap can hide only an MPI_Sendrecv, or tell an earlier poll what was still open. */
  private boolean matters(Step chance) {
    return chance.kind == Step.Kind.POLL || hadSendrecv || lastPoll > 0;
  }

  void receive(Step receive) {
    receive.order = order++;
    if (held.isEmpty()) {
      Step send = fitting(receive, first);
      if (send == null || !doubtful(receive, send)) {
        deliver(receive, send);
        forgetChances();
        return;
      }
    }
    held.add(receive);
    if (held.size() >= sends - unrecorded) {
      settle(held.size(), false);
    } else if (held.size() == MOST_HELD) {
      trusted = !pollsPileUp() && !shared.openBorders;
      settle(trusted ? MOST_HELD : MOST_HELD / 2, false);
    }
  }

  private static @Nullable Step fitting(Step receive, @Nullable Step from) {
    Step send = from;
    while (send != null && (send.unrecorded || !receive.accepts(send))) {
      send = send.next;
    }
    return send;
  }

  private boolean doubtful(Step receive, Step send) {
    if (trusted) {
      return false;
    }
    boolean reason = receive.wildcard() && receive.open > 0;
    boolean mayBeHidden = send.inSendrecv || send.order < lastPoll;
    for (int i = chances.size() - 1; mayBeHidden && i >= 0 && !reason; i--) {
      reason = chances.get(i).mayHide(send);
    }
    return reason && fitting(receive, send.next) != null;
  }

  /** Whether ever more nonblocking receives stay open, which shows that they end unrecorded. */
  private boolean pollsPileUp() {
    int half = held.size() / 2;
    return fewestOpen(held.subList(half, held.size())) > fewestOpen(held.subList(0, half));
  }

  private static int fewestOpen(List<Step> receives) {
    return receives.stream().mapToInt(receive -> receive.open).min().orElse(0);
  }

  /**
   * Passes on the first held receives. Before the rank has finished, a send that is left over may
   * yet be received, so it counts as gone only on other evidence.
   */
  private void settle(int count, boolean finished) {
    if (count == 0) {
      return;
    }
    List<Step> pending = new ArrayList<>();
    for (Step send = first; send != null; send = send.next) {
      if (!send.unrecorded) {
        pending.add(send);
      }
    }
    boolean polls = finished || shared.openBorders || pollsPileUp();
    boolean gaps = finished || shared.openBorders;
    List<Step> takers = new ArrayList<>(held);
    chances.stream().filter(c -> c.kind == Step.Kind.POLL ? polls : gaps).forEach(takers::add);
    long until = held.get(count - 1).order;
    for (Assignment.Pair pair :
        Assignment.best(pending, takers, takenByPolls, shared.openBorders)) {
      Step taker = pair.taker();
      Step send = pair.send();
      if (taker.order > until) {
        break;
      }
      if (taker.kind == Step.Kind.RECEIVE) {
        deliver(taker, send);
      } else if (send != null) {
        send.unrecorded = true;
        unrecorded++;
        takenByPolls += taker.kind == Step.Kind.POLL ? 1 : 0;
        chances.remove(taker);
      }
    }
    held.subList(0, count).clear();
    forgetChances();
  }

  private void forgetChances() {
    if (sends == unrecorded) {
      chances.clear();
    } else if (first != null) {
      while (!chances.isEmpty() && chances.get(0).order < first.order) {
        chances.remove(0);
      }
    }
  }

  private void deliver(Step receive, @Nullable Step send) {
    End end = receive.end;
    if (end == null) {
      throw new IllegalStateException("a receive was passed on twice");
    }
    if (send == null) {
      shared.openBorders |= receive.inSendrecv && !overwhelmed;
    } else {
      end.peer = send.rank.container;
      end.tag = send.tag;
      end.skip = remove(send);
      long took = receive.time - send.time;
      if (took > 0 && (shared.quickest == 0 || took < shared.quickest)) {
        shared.quickest = took;
      }
      for (int i = 0; i < end.skip; i++) {
        sink.anomaly(SmpiAnomalies.UNRECORDED_RECEIVE, "a send was taken without a record");
      }
    }
    receive.end = null;
    sink.emit(end);
  }

  /** Removes a send, and the unrecorded ones before it on its channel, whose count it returns. */
  private int remove(Step taken) {
    int skipped = 0;
    Step kept = null;
    for (Step send = first; send != null; send = send.next) {
      boolean found = send.order == taken.order;
      if (found || (send.unrecorded && send.tag == taken.tag && send.rank.equals(taken.rank))) {
        if (kept == null) {
          first = send.next;
        } else {
          kept.next = send.next;
        }
        if (found) {
          last = send.next == null ? kept : last;
          break;
        }
        skipped++;
      } else {
        kept = send;
      }
    }
    unrecorded -= skipped;
    sends -= skipped + 1;
    shared.sends -= skipped + 1;
    return skipped;
  }
}
