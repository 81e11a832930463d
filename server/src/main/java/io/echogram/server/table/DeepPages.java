package io.echogram.server.table;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.RowOrder;
import io.echogram.schemas.rows.RowView;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Lets a table of ordered facts begin near the page that is asked for, without sorting all before
 * it.
 */
public final class DeepPages {
  private static final int BINS = 1 << 12;
  private static final long SHALLOW_ROWS = 50_000;
  private static final int MOST_KEPT = 32;

  /** By table and filter, how many rows each stretch of the run has. */
  private final Map<String, long[]> counts = new ConcurrentHashMap<>();

  private DeepPages() {}

  /** As {@link RunView#ordered}, for a table that writes one row for each fact. */
  public static <V extends RowView<V>> void write(
      RunView run,
      Fact fact,
      Query query,
      Predicate<V> filter,
      RowOrder<V> order,
      RowWriter out,
      Consumer<V> writer) {
    long width = (run.end() - run.start()) / BINS + 1;
    Supplier<long[]> counted =
        () -> remembered(run, fact, query, () -> count(run, fact, query, filter, order, width));
    out.expect(() -> LongStream.of(counted.get()).sum());
    int bin = 0;
    if (out.unwanted() >= SHALLOW_ROWS && !run.isRunning()) {
      for (long[] rows = counted.get(); bin < BINS && rows[bin] <= out.unwanted(); bin++) {
        out.skip(rows[bin]);
      }
    }
    long from = bin == 0 ? Long.MIN_VALUE : run.start() + bin * width;
    run.ordered(
        fact,
        query.within(Math.max(query.from(), from), query.to()),
        row -> order.leading(row) >= from && filter.test(row),
        order,
        writer);
  }

  /** All pages of one table and filter share their counts. */
  private static long[] remembered(RunView run, Fact fact, Query query, Supplier<long[]> count) {
    Map<String, String> options = new TreeMap<>(query.options());
    options.keySet().removeAll(Set.of("offset", "limit", "format"));
    Map<String, long[]> known = run.once(DeepPages.class, same -> new DeepPages()).counts;
    long[] rows = known.get(fact + " " + options);
    if (rows == null) {
      rows = count.get();
      if (known.size() < MOST_KEPT) {
        known.put(fact + " " + options, rows);
      }
    }
    return rows;
  }

  private static <V extends RowView<V>> long[] count(
      RunView run, Fact fact, Query query, Predicate<V> filter, RowOrder<V> order, long width) {
    long[] counts = new long[BINS + 1];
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
