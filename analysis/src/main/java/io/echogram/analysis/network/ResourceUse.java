package io.echogram.analysis.network;

import static io.echogram.analysis.measure.Cells.Fold.MAX;
import static io.echogram.analysis.measure.Cells.Fold.MIN;
import static io.echogram.analysis.measure.Cells.Fold.REAL_SUM;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.ReadingRow;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.function.Consumer;

/**
 * One Paje variable of one container in one window. It is worked out from the readings: most
 * variables hold for many windows, so stored cells would outnumber them.
 *
 * @param area value times nanoseconds
 * @param covered the part of the window in which the variable has a value
 */
public record ResourceUse(
    long start, long end, int container, int variable, double area, long covered) {
  /** The run's own width is widened where it could give more rows than this. */
  private static final int MOST_ROWS = 1_000_000;

  // The columns of a series: one variable of one container, within the range.
  private static final int OWNER = 0;
  private static final int NAME = 1;
  private static final int FIRST = 2;
  private static final int LAST = 3;
  private static final int AREA = 4;

  /** For the parameters of the table {@code resources}, by window, container and variable. */
  public static void forEach(RunView run, Query query, Consumer<ResourceUse> visitor) {
    boolean whole = query.choice("by", "window", "run").equals("run");
    Cells series = series(run, query);
    Rows rows = series.rows();
    int[] order = rows.order(OWNER, NAME);
    if (whole) {
      for (int one : order) {
        visitor.accept(
            new ResourceUse(
                Math.max(query.from(), run.start()),
                Math.min(query.to(), run.end()),
                rows.id(one, OWNER),
                rows.id(one, NAME),
                rows.real(one, AREA),
                rows.get(one, LAST) - rows.get(one, FIRST)));
      }
    } else if (series.size() > 0) {
      int most = Math.max(20, Math.min(Windowing.MOST_BY_DEFAULT, MOST_ROWS / series.size()));
      for (Windowing block : Windowing.of(run, query, most).blocks(series.size())) {
        show(block, rows, order, areas(run, series, block), visitor);
      }
    }
  }

  private static void show(
      Windowing block, Rows series, int[] order, double[] areas, Consumer<ResourceUse> visitor) {
    long width = block.scope().width();
    for (long window = block.first(); window <= block.last(); window++) {
      int base = (int) (window - block.first()) * series.size();
      for (int one : order) {
        long covered = block.scope().overlap(window, series.get(one, FIRST), series.get(one, LAST));
        if (covered > 0) {
          visitor.accept(
              new ResourceUse(
                  window * width,
                  (window + 1) * width,
                  series.id(one, OWNER),
                  series.id(one, NAME),
                  areas[base + one],
                  covered));
        }
      }
    }
  }

  private static Cells series(RunView run, Query query) {
    Scope scope = run.scope(query);
    Catalog names = run.catalog();
    Cells series = new Cells(2, List.of(MIN, MAX, REAL_SUM));
    run.forEach(
        Fact.READINGS,
        query,
        ReadingRow::new,
        reading -> {
          long from = Math.max(scope.from(), reading.start());
          long to = Math.min(scope.to(), reading.end());
          int container = reading.container();
          int variable = reading.variable();
          if (!reading.isCounter()
              && from < to
              && query.keepsRank(container)
              && query.keeps("container", names.name(container))
              && query.keeps("variable", names.variables().get(variable).getName())) {
            int one = series.at(container, variable);
            series.min(one, FIRST, from);
            series.max(one, LAST, to);
            series.addReal(one, AREA, reading.value() * (double) (to - from));
          }
        });
    return series;
  }

  /** Value times nanoseconds, for each series in each window. */
  private static double[] areas(RunView run, Cells series, Windowing block) {
    Scope scope = block.scope();
    double[] areas = new double[(int) block.count() * series.size()];
    run.scan(
        Fact.READINGS,
        block.query(),
        rows -> {
          for (ReadingRow reading = new ReadingRow(rows); reading.next(); ) {
            int one = series.find(reading.container(), reading.variable(), 0, 0);
            if (one < 0 || reading.isCounter()) {
              continue;
            }
            // A running run may have moved on since the series were listed.
            long start = Math.max(reading.start(), series.get(one, FIRST));
            long end = Math.min(reading.end(), series.get(one, LAST));
            long last = scope.lastWindow(end);
            for (long window = scope.firstWindow(start); window <= last; window++) {
              areas[(int) (window - block.first()) * series.size() + one] +=
                  reading.value() * (double) scope.overlap(window, start, end);
            }
          }
        });
    return areas;
  }
}
