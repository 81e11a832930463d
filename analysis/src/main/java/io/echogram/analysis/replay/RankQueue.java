package io.echogram.analysis.replay;

import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rank's calls that have been read and not yet walked, in the order of their entry. */
final class RankQueue {
  final List<ReplayedParticipant> joins = new ArrayList<>();

  /** By their number, the sends whose completion is yet to come. */
  final LongObjectHashMap<ReplayedMessage> sends = new LongObjectHashMap<>();

  /** Those that are not yet joined with their send. */
  final List<ReplayEvent> completions = new ArrayList<>();

  /** How many collectives it has begun, by their sequence. */
  final LongLongHashMap ordinals = new LongLongHashMap();

  /** Whether it has entered its first call, and what it waits for there. */
  boolean entered;

  @Nullable Dependency waitsFor;

  /** The search for cycles that last came by. */
  long seenBy;

  /** Of all its calls. */
  int weight;

  final int rank;
  private ReplayedCall[] calls = new ReplayedCall[2];

  /** Those of the calls, which a search thus need not fetch. */
  private long[] entries = new long[2];

  private int head;
  private int tail;

  RankQueue(int rank) {
    this.rank = rank;
  }

  boolean hasCallBefore(long time) {
    return head < tail && entries[head] < time;
  }

  ReplayedCall first() {
    return calls[head];
  }

  @SuppressWarnings("NullAway") // Only the places from head to tail are read.
  void removeFirst() {
    weight -= calls[head].weight();
    calls[head++] = null;
  }

  void add(ReplayEvent event) {
    call(event.entry, event.turn).add(event);
    weight++;
  }

  /** Adds the completions before a time, whose messages have been read if there are any. */
  void complete(long horizon) {
    int later = 0;
    for (int at = 0; at < completions.size(); at++) {
      ReplayEvent event = completions.get(at);
      if (event.entry >= horizon) {
        completions.set(later++, event);
      } else if ((event.message = sends.remove(event.number)) != null) {
        add(event);
      }
    }
    if (later < completions.size()) {
      completions.subList(later, completions.size()).clear();
    }
  }

  /** Makes it if need be. */
  ReplayedCall call(long entry, long turn) {
    int low = head;
    // Most are at the end, or belong there.
    for (int high = tail - 1, at = high; low <= high; at = (low + high) >>> 1) {
      int order =
          entries[at] != entry
              ? Long.compare(entries[at], entry)
              : Long.compare(calls[at].turn, turn);
      if (order == 0) {
        return calls[at];
      }
      if (order < 0) {
        low = at + 1;
      } else {
        high = at - 1;
      }
    }
    if (tail == calls.length) {
      calls = Arrays.copyOfRange(calls, head, head + 2 * (tail - head) + 16);
      entries = Arrays.copyOfRange(entries, head, head + calls.length);
      low -= head;
      tail -= head;
      head = 0;
    }
    if (low < tail) {
      System.arraycopy(calls, low, calls, low + 1, tail - low);
      System.arraycopy(entries, low, entries, low + 1, tail - low);
    }
    tail++;
    weight++;
    entries[low] = entry;
    calls[low] = new ReplayedCall(rank, entry, turn);
    return calls[low];
  }
}
