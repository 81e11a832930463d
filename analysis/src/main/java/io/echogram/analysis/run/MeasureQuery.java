package io.echogram.analysis.run;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.function.Supplier;

/**
 * Answers a query on one measure: from the stored cells if they cover the whole run and its windows
 * and bounds cut through none of them, else by measuring the stored facts in its range again.
 */
final class MeasureQuery {
  private final RunView run;
  private final Measure measure;
  private final Query query;
  private final Scope scope;
  private final Slice.Filter filter;
  private final List<Page> stored;
  private final List<Page> rivalWaits;
  private final boolean storedWillDo;
  private final Cells scratch;

  MeasureQuery(RunView run, Measure measure, Query query, Slice.Filter extra) {
    this.run = run;
    this.measure = measure;
    this.query = query;
    scope = run.scope(query);
    filter = byRanks(measure.keys(), query, extra);
    scratch = measure.newCells();
    List<RunView.Part> parts =
        measure.facts().stream()
            .flatMap(fact -> run.partsFor(fact, query).stream())
            .distinct()
            .toList();
    Supplier<List<Page>> shelf = () -> run.pages(parts, measure.ids(), part -> part.pages(measure));
    RivalWaits.Beside both =
        measure.facts().contains(Fact.WAITS)
            ? RivalWaits.beside(run, shelf)
            : new RivalWaits.Beside(shelf.get(), List.of());
    stored = both.stored();
    rivalWaits = both.rivals();
    storedWillDo =
        stored.stream().allMatch(this::fits)
            && parts.stream().allMatch(part -> part.stored().keeps(measure));
  }

  Slice slice(Slice.Cursor from, int budget) {
    Slice slice = new Slice(measure, scope, filter, from, budget);
    if (storedWillDo) {
      slice.addStored(stored);
      rivalWaits.forEach(page -> measure(Fact.WAITS, page.rows(), slice));
    }
    for (Fact fact : measure.facts()) {
      if (!storedWillDo) {
        for (Page page : run.pages(fact, query)) {
          if (page.overlaps(slice.remaining().from(), slice.remaining().to())) {
            measure(fact, page.rows(), slice);
          }
        }
      }
      run.provisional(fact, rows -> measure(fact, rows, slice));
    }
    return slice;
  }

  private void measure(Fact fact, Rows rows, Slice slice) {
    scratch.clear();
    measure.add(fact, rows, slice.remaining(), scratch);
    slice.add(scratch.rows(), scope.width());
  }

  private boolean fits(Page page) {
    boolean fromStart = scope.from() <= run.start();
    boolean toEnd = scope.to() > run.end() && (!run.isRunning() || scope.to() == Scope.LATEST);
    if (!measure.isWindowed()) {
      return fromStart && toEnd;
    }
    return !page.overlaps(scope.from(), scope.to())
        || (scope.width() % page.width() == 0
            && (fromStart || scope.from() % page.width() == 0)
            && (toEnd || scope.to() % page.width() == 0));
  }

  private static Slice.Filter byRanks(List<Measure.Key> keys, Query query, Slice.Filter extra) {
    int sender = keys.indexOf(Measure.Key.SENDER);
    int receiver = keys.indexOf(Measure.Key.RECEIVER);
    int rank = keys.indexOf(Measure.Key.RANK);
    if (query.sender() == Query.ANY && query.receiver() == Query.ANY && query.rank() == Query.ANY) {
      return extra;
    }
    return (rows, row) ->
        (sender < 0
                || receiver < 0
                || query.keepsLink(rows.get(row, sender), rows.get(row, receiver)))
            && (rank < 0 || query.keepsRank(rows.get(row, rank)))
            && extra.keeps(rows, row);
  }
}
