package io.echogram.analysis.check;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Durations;
import io.echogram.schemas.Values;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How often one fault occurs, on which ranks, and the first time that it does. */
final class Occurrences<T> {
  /** Above the cost of a deadlock and of an abort, which follow from their causes. */
  private static final int CAUSE = 3;

  private final Set<Integer> ranks = new TreeSet<>();
  private long count;
  private long time = Long.MAX_VALUE;
  private int rank = Values.NONE;
  private @Nullable T first;

  /**
   * @param example asked only of the first so far; it may give null to stand back
   */
  void add(int on, long at, Supplier<@Nullable T> example) {
    ranks.add(on);
    count++;
    T earlier = at < time || (at == time && on < rank) ? example.get() : null;
    if (earlier != null) {
      first = earlier;
      time = at;
      rank = on;
    }
  }

  Optional<T> first() {
    return Optional.ofNullable(first);
  }

  int rank() {
    return rank;
  }

  /** As in "It happens 40 times, on rank-0, rank-1; first on rank-1 at 2 ms." */
  String words(Catalog names) {
    String when = names.name(rank) + " at " + Durations.describe(time) + ".";
    return count == 1
        ? "It happens once, on " + when
        : "It happens "
            + Phrases.count(count, "time")
            + ", on "
            + Phrases.names(ranks.stream(), names)
            + "; first on "
            + when;
  }

  /** The earliest cause comes first. */
  double cost(RunView run) {
    return CAUSE + (run.end() - (double) time) / (run.end() - run.start() + 1.0);
  }
}
