package io.echogram.analysis.check;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.WindowRow;
import io.echogram.schemas.rows.WindowRow.Epoch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds conflicting one-sided accesses: two that share bytes of a window, of which one writes, and
 * that nothing orders. It takes a run's accesses in the order of time.
 *
 * <p>Nothing orders two accesses between the same fences, in one exposure epoch, or of one rank
 * without a flush between them. For those of two ranks under shared locks, {@link LockedOrder}
 * decides.
 */
final class WindowRaces {
  /** The ranks cannot be further out of step in the fences or the posts of a window. */
  private static final int EPOCHS_KEPT = 4;

  /** Bounds the heap. With more, all is forgotten, and races across that moment are missed. */
  private static final int MOST_HELD = 400_000;

  private static final int COUNTED_EVERY = 100_000;

  /**
   * @param kind SHARED_LOCK for both kinds of lock
   */
  private record Target(int window, int rank, Epoch kind) {}

  private record Origin(int window, int rank) {}

  private record Sites(int first, int second) {}

  private final RunView run;
  private final Catalog names;
  private final TypeSignatures signatures;
  private final LockedOrder order;
  private final Map<Target, NavigableMap<Long, AccessedBytes>> accessed = new HashMap<>();

  /** Under locks, by target. */
  private final Map<Origin, Map<Integer, List<WindowAccess>>> unfetched = new HashMap<>();

  private final Map<Origin, Map<Integer, List<WindowAccess>>> unwritten = new HashMap<>();
  private final Map<Sites, Occurrences<String>> races = new HashMap<>();
  private long added;
  private boolean forgot;

  WindowRaces(RunView run) {
    this.run = run;
    names = run.catalog();
    signatures = new TypeSignatures(names);
    order = new LockedOrder(run);
  }

  /**
   * @param epoch the number that its epoch has at the target; UNKNOWN if that is not known
   */
  void add(int window, WindowAccess access, long epoch) {
    if (epoch == Values.UNKNOWN) {
      return;
    }
    if (++added % COUNTED_EVERY == 0 && held() > MOST_HELD) {
      List.of(accessed, unfetched, unwritten).forEach(Map::clear);
      forgot = true;
    }
    boolean locked = access.epoch == Epoch.SHARED_LOCK || access.epoch == Epoch.EXCLUSIVE_LOCK;
    NavigableMap<Long, AccessedBytes> epochs =
        accessed.computeIfAbsent(
            new Target(window, access.target, locked ? Epoch.SHARED_LOCK : access.epoch),
            first -> new TreeMap<>());
    epochs
        .computeIfAbsent(epoch, first -> new AccessedBytes())
        .add(access, earlier -> compare(earlier, access, locked));
    if (epochs.size() > EPOCHS_KEPT) {
      epochs.pollFirstEntry();
    }
    if (locked) {
      (access.event.fetches() ? unfetched : unwritten)
          .computeIfAbsent(new Origin(window, access.rank), first -> new HashMap<>())
          .computeIfAbsent(access.target, first -> new ArrayList<>())
          .add(access);
    }
    if (locked && access.event.writes()) {
      // The target may be watching its own memory.
      order.mayLearn(access.target, access.time);
    }
  }

  /** Takes an event that is no access. */
  void synchronise(WindowRow row) {
    WindowRow.Event event = row.event();
    if (event == WindowRow.Event.FLUSHES) {
      complete(unwritten, row);
    }
    boolean flushes = event == WindowRow.Event.FLUSHES || event == WindowRow.Event.FLUSHES_LOCALLY;
    if (flushes ? complete(unfetched, row) : event == WindowRow.Event.LEARNS) {
      order.mayLearn(row.rank(), row.time());
    }
  }

  void check(RecordingGaps recording, List<Finding> findings) {
    order.check(
        recording,
        (one, other) -> note(one, other, "Both hold shared locks, and nothing orders them."),
        findings);
    races.forEach((sites, seen) -> findings.add(describe(sites, seen)));
    if (forgot) {
      findings.add(
          FindingKind.NOT_CHECKED.finding(
              "Races between one-sided accesses were checked only in part.",
              "More than "
                  + Phrases.count(MOST_HELD, "piece")
                  + " of windows could still race at once, so later accesses were not compared with those.",
              "Check a shorter run, or a smaller problem.",
              0));
    }
  }

  private long held() {
    return Math.max(
        accessed.values().stream()
            .flatMap(epochs -> epochs.values().stream())
            .mapToLong(AccessedBytes::size)
            .sum(),
        Stream.concat(unfetched.values().stream(), unwritten.values().stream())
            .flatMap(byTarget -> byTarget.values().stream())
            .mapToLong(List::size)
            .sum());
  }

  /** Gives whether any was pending. */
  private static boolean complete(
      Map<Origin, Map<Integer, List<WindowAccess>>> pending, WindowRow flush) {
    Map<Integer, List<WindowAccess>> own = pending.get(new Origin(flush.window(), flush.rank()));
    if (own == null) {
      return false;
    }
    List<Integer> targets =
        flush.target() == Values.NONE ? List.copyOf(own.keySet()) : List.of(flush.target());
    boolean any = false;
    for (int target : targets) {
      for (WindowAccess access :
          Objects.requireNonNullElse(own.remove(target), List.<WindowAccess>of())) {
        access.completed = flush.entry();
        any = true;
      }
    }
    return any;
  }

  private void compare(WindowAccess earlier, WindowAccess later, boolean locked) {
    if (!conflict(earlier, later)) {
      return;
    }
    if (!locked) {
      note(earlier, later, "Both are in one epoch.");
    } else if (earlier.rank != later.rank) {
      if (earlier.epoch == Epoch.SHARED_LOCK && later.epoch == Epoch.SHARED_LOCK) {
        order.ask(earlier, later);
      }
    } else if (earlier.completed == WindowAccess.PENDING) {
      note(earlier, later, "No flush or unlock completes the first before the second.");
    }
  }

  private boolean conflict(WindowAccess one, WindowAccess other) {
    if (!one.event.writes() && !other.event.writes()) {
      return false;
    }
    if (!one.event.isAtomic() || !other.event.isAtomic()) {
      return true;
    }
    // One rank's accumulates are ordered. Locks are commonly built from swaps beside sums.
    return one.rank != other.rank
        && (signatures.clash(one.type, other.type, 1)
            || (one.reduction != other.reduction && combines(one) && combines(other)));
  }

  private boolean combines(WindowAccess atomic) {
    return atomic.event.writes()
        && atomic.reduction != Values.NONE
        && !"MPI_REPLACE".equals(names.text(atomic.reduction));
  }

  private void note(WindowAccess one, WindowAccess other, String why) {
    races
        .computeIfAbsent(
            new Sites(Math.min(one.site, other.site), Math.max(one.site, other.site)),
            first -> new Occurrences<>())
        .add(
            other.rank,
            other.time,
            () ->
                String.format(
                    Locale.ROOT,
                    "At bytes %,d to %,d of the window of %s, %s and %s. %s",
                    Math.max(one.from, other.from),
                    Math.min(one.to, other.to) - 1,
                    names.name(one.target),
                    doing(one),
                    doing(other),
                    why));
  }

  private String doing(WindowAccess access) {
    String what =
        !access.event.writes()
            ? " reads"
            : !access.event.isAtomic()
                ? " writes"
                : " updates "
                    + signatures.describe(access.type, access.to - access.from)
                    + (access.reduction == Values.NONE
                        ? ""
                        : " with " + names.text(access.reduction));
    return names.name(access.rank) + what;
  }

  private Finding describe(Sites sites, Occurrences<String> seen) {
    String first = Phrases.call(sites.first, names);
    String second = Phrases.call(sites.second, names);
    return FindingKind.WINDOW_RACE
        .finding(
            (first.equals(second) ? "Two calls of " + first : first + " and " + second)
                + " access the same bytes of a window at once.",
            seen.first().orElseThrow() + " " + seen.words(names),
            "Complete one access before the other begins, use an exclusive lock, or let both accumulate with one operation and datatype.",
            seen.cost(run))
        .at(names.name(seen.rank()), names.source(sites.second))
        .involving(names, IntStream.of(sites.first));
  }
}
