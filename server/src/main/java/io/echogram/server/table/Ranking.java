package io.echogram.server.table;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.PriorityQueue;
import java.util.function.IntBinaryOperator;

/** Picks the first few of very many. */
public final class Ranking {
  private Ranking() {}

  /** The first of the numbers below a count, in an order that has no ties. */
  public static int[] first(int count, int most, IntBinaryOperator order) {
    if (most >= count) {
      return IndirectSort.mergesort(0, count, order);
    }
    PriorityQueue<Integer> lastOnTop = new PriorityQueue<>((a, b) -> order.applyAsInt(b, a));
    for (int each = 0; each < count; each++) {
      if (lastOnTop.size() < most || order.applyAsInt(each, lastOnTop.element()) < 0) {
        lastOnTop.add(each);
      }
      if (lastOnTop.size() > most) {
        lastOnTop.remove();
      }
    }
    return lastOnTop.stream().sorted(order::applyAsInt).mapToInt(Integer::intValue).toArray();
  }
}
