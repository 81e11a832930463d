package io.echogram.analysis.path;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntStack;
import io.echogram.analysis.fact.Wait;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.Rows;
import java.util.BitSet;
import java.util.function.Consumer;

/**
 * Follows the waits of a stretch of a run back to the ranks that began them. A rank that made
 * another wait passes the blame on as far as it had itself been waiting since the two were last in
 * step; the rest is its own.
 */
final class Blame {
  /**
   * A rank kept another waiting, for a reason of its own.
   *
   * @param inStep when the other had last waited; UNKNOWN if it had not
   * @param direct the part of this wait that is the cause's own
   * @param byKind that, with the waits that follow from it
   */
  record Delay(
      int cause, int waiter, long inStep, long start, long end, long direct, double[] byKind) {}

  private static final int RANK = 0;
  private static final int CAUSE = 1;
  private static final int KIND = 2;
  private static final int START = 3;
  private static final int END = 4;

  /** The same rank's wait before this one, and the cause's last that ended by its end; or NONE. */
  private static final int BEFORE = 5;

  private static final int CAUSES_LAST = 6;
  private static final int FARTHEST_BACK = 64;
  private static final int KINDS = Wait.KINDS.size();

  private final Rows found = new Rows(5);
  private final Rows waits = new Rows(7);

  void add(int rank, int cause, int kind, long start, long end) {
    found.add(rank, cause, kind, start, end);
  }

  /** Together, the delays account for all that was added. */
  void forEachDelay(Consumer<Delay> visitor) {
    link(joined());
    double[] blame = new double[waits.size() * KINDS];
    for (int wait = waits.size() - 1; wait >= 0; wait--) {
      blame[wait * KINDS + waits.id(wait, KIND)] += (double) length(wait);
      int before = waits.id(wait, BEFORE);
      long inStep = before == Values.NONE ? Values.UNKNOWN : waits.get(before, END);
      long left = passOn(wait, inStep, blame);
      if (left > 0) {
        double[] own = new double[KINDS];
        for (int kind = 0; kind < KINDS; kind++) {
          own[kind] = blame[wait * KINDS + kind] * (double) left / (double) length(wait);
        }
        visitor.accept(
            new Delay(
                waits.id(wait, CAUSE),
                waits.id(wait, RANK),
                inStep,
                waits.get(wait, START),
                waits.get(wait, END),
                left,
                own));
      }
    }
  }

  /**
   * Moves what the cause's own waits explain to those, the latest first, and gives the time that is
   * left.
   */
  private long passOn(int wait, long inStep, double[] blame) {
    long left = length(wait);
    int earlier = waits.id(wait, CAUSES_LAST);
    for (int steps = 0; earlier != Values.NONE && left > 0 && steps < FARTHEST_BACK; steps++) {
      if (waits.get(earlier, END) <= inStep || waits.get(earlier, CAUSE) == waits.get(wait, RANK)) {
        break;
      }
      long part =
          Math.min(left, waits.get(earlier, END) - Math.max(inStep, waits.get(earlier, START)));
      double share = (double) part / (double) length(wait);
      for (int kind = 0; kind < KINDS; kind++) {
        blame[earlier * KINDS + kind] += share * blame[wait * KINDS + kind];
      }
      left -= part;
      earlier = waits.id(earlier, BEFORE);
    }
    return left;
  }

  /**
   * Polls and the call that ends them are two rows, of which only the second ends as the cause
   * comes.
   */
  private Rows joined() {
    Rows whole = new Rows(found.width(), found.size());
    int previous = Values.NONE;
    for (int row : found.order(RANK, START, END)) {
      if (previous != Values.NONE
          && found.get(previous, END) == found.get(row, START)
          && found.compare(previous, row, RANK, CAUSE, KIND) == 0) {
        whole.set(whole.size() - 1, END, found.get(row, END));
      } else {
        whole.add(found, row);
      }
      previous = row;
    }
    return whole;
  }

  /** Puts the waits in an order in which each follows all that it can pass blame to. */
  private void link(Rows whole) {
    IntIntHashMap latest = new IntIntHashMap();
    int[] order = whole.order(END);
    BitSet linked = new BitSet();
    IntStack chain = new IntStack();
    for (int from = 0, to = 0; from < order.length; from = to) {
      // Of the waits that end at one instant, the cause of one may be in another.
      while (to < order.length && whole.get(order[to], END) == whole.get(order[from], END)) {
        to++;
      }
      for (int at = from; at < to; at++) {
        for (int row = order[at];
            row != Values.NONE && !linked.get(row);
            row = ofRank(whole, order, from, to, whole.get(row, CAUSE))) {
          linked.set(row);
          chain.push(row);
        }
        while (!chain.isEmpty()) {
          int row = chain.pop();
          int rank = whole.id(row, RANK);
          int cause = whole.id(row, CAUSE);
          latest.put(
              rank,
              waits.add(
                  rank,
                  cause,
                  whole.get(row, KIND),
                  whole.get(row, START),
                  whole.get(row, END),
                  latest.getOrDefault(rank, Values.NONE),
                  latest.getOrDefault(cause, Values.NONE)));
        }
      }
    }
  }

  /** Searches waits that are in the order of their ranks. */
  private static int ofRank(Rows whole, int[] order, int from, int to, long rank) {
    for (int low = from, high = to - 1; low <= high; ) {
      int middle = (low + high) >>> 1;
      long found = whole.get(order[middle], RANK);
      if (found == rank) {
        return order[middle];
      }
      if (found < rank) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return Values.NONE;
  }

  private long length(int wait) {
    return waits.get(wait, END) - waits.get(wait, START);
  }
}
