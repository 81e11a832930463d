package io.echogram.ingest.progress;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import com.carrotsearch.hppc.IntLongHashMap;
import io.echogram.schemas.rows.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells when the steps of one loop have become slower than its own earlier ones.
 *
 * <p>Steps are timed in batches of at least a second and two steps. A slowdown is six slow batches
 * in a row, so a checkpoint, which lies in one batch however long it takes, is none.
 */
final class SlowdownDetector {
  private static final long BATCH_NS = 1_000_000_000;
  private static final int BATCH_STEPS = 2;
  private static final int LEAST_USUAL_BATCHES = 3;
  private static final int SLOW_BATCHES = 6;
  private static final int RECOVERED_BATCHES = 3;

  /** A slow batch has steps of so many times the median. */
  private static final double SLOW = 1.5;

  /** It is also this far above the upper quartile, and a usual one is this close to the median. */
  private static final double MARGIN = 1.25;

  private static final class Batch {
    final long start;
    final IntLongHashMap bySite = new IntLongHashMap();
    long end;
    long steps;
    long computing;
    long io;
    long starved;

    /** Since when every step up to its end was slow, which dates a slowdown to the step. */
    long slowFrom;

    Batch(long start, long slowFrom) {
      this.slowFrom = slowFrom;
      this.start = start;
      end = start;
    }

    long step() {
      return (end - start) / steps;
    }
  }

  /** Batches that are spread evenly over a phase of any length. */
  private static final class Phase {
    private static final int MOST_KEPT = 24;

    private final List<Batch> kept = new ArrayList<>();
    private List<Batch> sorted = List.of();
    private long keepEvery = 1;
    long batches;

    void add(Batch batch) {
      if (batches++ % keepEvery != 0) {
        return;
      }
      if (kept.size() == MOST_KEPT) {
        for (int at = MOST_KEPT - 1; at > 0; at -= 2) {
          kept.remove(at);
        }
        keepEvery *= 2;
      }
      kept.add(batch);
      sorted = kept.stream().sorted(Comparator.comparingLong(Batch::step)).toList();
    }

    Batch median() {
      return sorted.get(sorted.size() / 2);
    }

    boolean isSlow(Batch batch) {
      long upper = sorted.get((sorted.size() - 1) * 3 / 4).step();
      return (double) batch.step()
          > Math.max(SLOW * (double) median().step(), MARGIN * (double) upper);
    }

    /** Readings come less often than batches, so all are needed. */
    long starvedPerStep() {
      double starved = kept.stream().mapToDouble(batch -> (double) batch.starved).sum();
      double time = kept.stream().mapToDouble(batch -> (double) (batch.end - batch.start)).sum();
      return (long) (starved / time * (double) median().step());
    }
  }

  private final ThreadClock clock;
  private final int marker;
  private final Phase usual = new Phase();
  private @Nullable Phase slow;
  private long slowFrom;
  private long slowUntil;

  /** The latest batches, if all are slower than their phase, or all as quick as usual again. */
  private final List<Batch> changed = new ArrayList<>();

  private boolean slower;
  private @Nullable Batch batch;

  SlowdownDetector(ThreadClock clock, int marker) {
    this.clock = clock;
    this.marker = marker;
  }

  /**
   * A step has just ended.
   *
   * @param age how long the loop has run, the first second of which is start-up
   */
  void step(long age) {
    if (batch != null) {
      if (usual.batches == 0 || isUsual(clock.now - batch.end)) {
        batch.slowFrom = UNKNOWN;
      } else if (batch.slowFrom == UNKNOWN) {
        batch.slowFrom = batch.end;
      }
      batch.end = clock.now;
      if (++batch.steps < BATCH_STEPS || batch.end - batch.start < BATCH_NS) {
        return;
      }
      batch.computing += clock.computing;
      batch.io += clock.io;
      batch.starved += clock.starved;
      judge(batch);
    } else if (age < BATCH_NS) {
      return;
    }
    batch = new Batch(clock.now, batch == null ? UNKNOWN : batch.slowFrom);
    batch.computing = -clock.computing;
    batch.io = -clock.io;
    batch.starved = -clock.starved;
    clock.bySite = batch.bySite;
  }

  /** The thread has left the loop. */
  void interrupt() {
    batch = null;
    clock.bySite = null;
    write(false);
  }

  private boolean isUsual(long step) {
    return (double) step <= MARGIN * (double) usual.median().step();
  }

  private void judge(Batch latest) {
    Phase phase = slow == null ? usual : slow;
    boolean isSlower = phase.batches >= LEAST_USUAL_BATCHES && phase.isSlow(latest);
    boolean recovered = slow != null && isUsual(latest.step());
    if (isSlower != slower || !(isSlower || recovered)) {
      settle();
    }
    slower = isSlower;
    changed.add(latest);
    if (!isSlower && !recovered) {
      settle();
    } else if (changed.size() == (isSlower ? SLOW_BATCHES : RECOVERED_BATCHES)) {
      Batch first = changed.get(0);
      slowUntil = slow == null && first.slowFrom != UNKNOWN ? first.slowFrom : first.start;
      write(true);
      slow = isSlower ? new Phase() : null;
      slowFrom = slowUntil;
      settle();
    }
  }

  /** Adds the latest batches to the present phase. A slow one is written as its length doubles. */
  private void settle() {
    for (Batch each : changed) {
      if (slow == null) {
        usual.add(each);
      } else {
        slow.add(each);
        slowUntil = each.end;
        if (slow.batches % SLOW_BATCHES == 0 && Long.bitCount(slow.batches / SLOW_BATCHES) == 1) {
          write(false);
        }
      }
    }
    changed.clear();
  }

  private void write(boolean over) {
    if (slow == null) {
      return;
    }
    Batch before = usual.median();
    Batch now = slow.median();
    clock.write(
        Layout.SLOWDOWNS,
        clock.rank,
        clock.lane,
        marker,
        slowFrom,
        slowUntil,
        over ? 1 : 0,
        before.step(),
        now.step(),
        now.computing / now.steps - before.computing / before.steps,
        now.io / now.steps - before.io / before.steps,
        usual.starvedPerStep(),
        slow.starvedPerStep(),
        mostRisen(before, now, Sites.Time.COMPUTING),
        mostRisen(before, now, Sites.Time.IO),
        mostRisen(before, now, Sites.Time.MPI));
  }

  /** The site that has risen most, in the function whose sites together have. */
  private int mostRisen(Batch before, Batch now, Sites.Time time) {
    IntToLongFunction rise =
        site -> now.bySite.get(site) / now.steps - before.bySite.get(site) / before.steps;
    List<Integer> sites =
        IntStream.of(now.bySite.keys().toArray())
            .filter(site -> clock.sites.role(site).time() == time)
            .sorted()
            .boxed()
            .toList();
    Function<Integer, String> function = site -> clock.sites.role(site).function();
    Map<String, Long> byFunction =
        sites.stream().collect(groupingBy(function, summingLong(rise::applyAsLong)));
    return sites.stream()
        .max(
            Comparator.comparing(function.andThen(byFunction::get))
                .thenComparingLong(rise::applyAsLong))
        .orElse(NONE);
  }
}
