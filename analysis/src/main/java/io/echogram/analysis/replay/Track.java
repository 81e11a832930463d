package io.echogram.analysis.replay;

import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rank's calls that have been read and not yet walked, in the order of their entry. */
final class Track {
  final List<Attendance> joins = new ArrayList<>();

  /** By their number, the sends whose completion is yet to come. */
  final LongObjectHashMap<Delivery> sends = new LongObjectHashMap<>();

  /** Those that are not yet joined with their send. */
  final List<Act> completions = new ArrayList<>();

  /** How many collectives it has begun, by their sequence. */
  final LongLongHashMap ordinals = new LongLongHashMap();

  /** Whether it has entered its first visit, and what it waits for there. */
  boolean entered;

  @Nullable Gate lacks;

  /** The search for cycles that last came by. */
  long seenBy;

  /** Of all its visits. */
  int weight;

  private final int rank;
  private Visit[] visits = new Visit[2];

  /** Those of the visits, which a search thus need not fetch. */
  private long[] entries = new long[2];

  private int head;
  private int tail;

  Track(int rank) {
    this.rank = rank;
  }

  boolean hasVisitBefore(long time) {
    return head < tail && entries[head] < time;
  }

  Visit first() {
    return visits[head];
  }

  @SuppressWarnings("NullAway") // Only the places from head to tail are read.
  void removeFirst() {
    weight -= visits[head].weight();
    visits[head++] = null;
  }

  void add(Act act) {
    visit(act.entry, act.turn).add(act);
    weight++;
  }

  /** Adds the completions before a time, whose messages have been read if there are any. */
  void complete(long horizon) {
    for (Act act : completions) {
      if (act.entry < horizon && (act.delivery = sends.remove(act.number)) != null) {
        add(act);
      }
    }
    completions.removeIf(act -> act.entry < horizon);
  }

  /** Makes it if need be. */
  Visit visit(long entry, long turn) {
    int low = head;
    // Most are at the end, or belong there.
    for (int high = tail - 1, at = high; low <= high; at = (low + high) >>> 1) {
      int order =
          entries[at] != entry
              ? Long.compare(entries[at], entry)
              : Long.compare(visits[at].turn, turn);
      if (order == 0) {
        return visits[at];
      }
      if (order < 0) {
        low = at + 1;
      } else {
        high = at - 1;
      }
    }
    if (tail == visits.length) {
      visits = Arrays.copyOfRange(visits, head, head + 2 * (tail - head) + 16);
      entries = Arrays.copyOfRange(entries, head, head + visits.length);
      low -= head;
      tail -= head;
      head = 0;
    }
    if (low < tail) {
      System.arraycopy(visits, low, visits, low + 1, tail - low);
      System.arraycopy(entries, low, entries, low + 1, tail - low);
    }
    tail++;
    weight++;
    entries[low] = entry;
    visits[low] = new Visit(rank, entry, turn);
    return visits[low];
  }
}
