package io.echogram.analysis.time;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import io.echogram.schemas.Values;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;

/**
 * How long the threads of one rank wait for locks and in barriers.
 *
 * <p>Two threads need one lock for 1 s each. The second waits 1 s for it, and the first then waits
 * 1 s in the barrier. Their work is even, so the lock is the cause of both waits.
 */
final class TeamWaits {
  /** Nanoseconds in a barrier that go back to a lock. Both are sites. */
  record Delay(int barrier, int lock, long time) {}

  /** By site. */
  private record Waits(IntLongHashMap locks, IntLongHashMap barriers) {}

  private final Map<Integer, Waits> byLane = new TreeMap<>();
  private final IntLongHashMap barriers = new IntLongHashMap();

  void addLock(int lane, int site, long time) {
    of(lane).locks.addTo(site, time);
  }

  void addBarrier(int lane, int site, long time) {
    of(lane).barriers.addTo(site, time);
    barriers.addTo(site, time);
  }

  /** The last thread at the barriers is late by what it has waited longer for locks than others. */
  Delay delay() {
    Waits last =
        byLane.values().stream()
            .min(Comparator.comparingLong(thread -> sum(thread.barriers)))
            .orElseThrow();
    long time =
        byLane.values().stream()
            .mapToLong(
                thread ->
                    Math.min(
                        sum(thread.barriers) - sum(last.barriers),
                        Math.max(0, sum(last.locks) - sum(thread.locks))))
            .sum();
    int barrier = longest(barriers);
    return new Delay(barrier, longest(last.locks), Math.min(time, barriers.get(barrier)));
  }

  private Waits of(int lane) {
    return byLane.computeIfAbsent(
        lane, first -> new Waits(new IntLongHashMap(), new IntLongHashMap()));
  }

  private static long sum(IntLongHashMap bySite) {
    long sum = 0;
    for (IntLongCursor site : bySite) {
      sum += site.value;
    }
    return sum;
  }

  private static int longest(IntLongHashMap bySite) {
    return Arrays.stream(bySite.keys().toArray())
        .sorted()
        .boxed()
        .max(Comparator.comparingLong(bySite::get))
        .orElse(Values.NONE);
  }
}
