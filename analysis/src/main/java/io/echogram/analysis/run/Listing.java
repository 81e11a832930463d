package io.echogram.analysis.run;

import io.echogram.analysis.fact.Fact;
import io.echogram.schemas.rows.RowOrder;
import io.echogram.schemas.rows.RowView;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** Chosen facts in order. It can begin near a late page of them without sorting all before it. */
public record Listing<V extends RowView<V>>(
    RunView run, Fact fact, Query query, Predicate<V> filter, RowOrder<V> order) {
  private static final int BINS = 1 << 12;
  private static final long SHALLOW_ROWS = 50_000;
  private static final int MOST_KEPT = 32;

  /** By fact and filter, how many rows each stretch of the run has. */
  private record Counts(Map<String, long[]> known) {}

  public long size() {
    return LongStream.of(counts()).sum();
  }

  /**
   * @param unwanted how many rows at the start it may leave out
   * @param skipped is first told how many it does leave out
   */
  public void forEach(long unwanted, LongConsumer skipped, Consumer<V> visitor) {
    int bin = 0;
    long passed = 0;
    if (unwanted >= SHALLOW_ROWS && !run.isRunning()) {
      for (long[] rows = counts(); bin < BINS && passed + rows[bin] <= unwanted; bin++) {
        passed += rows[bin];
      }
    }
    skipped.accept(passed);
    long from = bin == 0 ? Long.MIN_VALUE : run.start() + bin * binWidth();
    run.ordered(
        fact,
        query.within(Math.max(query.from(), from), query.to()),
        row -> order.leading(row) >= from && filter.test(row),
        order,
        visitor);
  }

  private long binWidth() {
    return (run.end() - run.start()) / BINS + 1;
  }

  /** All pages of one table and filter share their counts. */
  private long[] counts() {
    Map<String, String> options = new TreeMap<>(query.options());
    options.keySet().removeAll(Set.of("offset", "limit", "format"));
    Map<String, long[]> known =
        run.once(Counts.class, same -> new Counts(new ConcurrentHashMap<>())).known;
    long[] rows = known.get(fact + " " + options);
    if (rows == null) {
      rows = count();
      if (known.size() < MOST_KEPT) {
        known.put(fact + " " + options, rows);
      }
    }
    return rows;
  }

  private long[] count() {
    long[] counts = new long[BINS + 1];
    long width = binWidth();
    run.scan(
        fact,
        query,
        rows -> {
          for (V row = order.view(rows); row.next(); ) {
            counts[(int) Math.max(0, Math.min(BINS, (order.leading(row) - run.start()) / width))] +=
                filter.test(row) ? 1 : 0;
          }
        });
    return counts;
  }
}
