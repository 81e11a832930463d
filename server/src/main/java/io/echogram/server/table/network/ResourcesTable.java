package io.echogram.server.table.network;

import static io.echogram.analysis.measure.Cells.Fold.MAX;
import static io.echogram.analysis.measure.Cells.Fold.MIN;
import static io.echogram.analysis.measure.Cells.Fold.REAL_SUM;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.WINDOW;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.network.Windowing;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.Container;
import io.echogram.schemas.rows.SampleRow;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/**
 * The resources table. It is worked out from the samples: most variables hold for many windows, so
 * stored cells would outnumber them.
 */
public final class ResourcesTable extends Table {
  private static final Parameter CONTAINER =
      new Parameter("container", "Only containers of this name.");
  private static final Parameter VARIABLE = new Parameter("variable", "Only this variable.");

  /** The run's own width is widened where it could give more rows than this. */
  private static final int MOST_ROWS = 1_000_000;

  // The columns of a series: one variable of one container, within the range.
  private static final int OWNER = 0;
  private static final int NAME = 1;
  private static final int FIRST = 2;
  private static final int LAST = 3;
  private static final int AREA = 4;

  public ResourcesTable() {
    super(
        "resources",
        "The time-weighted mean of each Paje variable of each container, in each window in which it has a value.",
        List.of(
            FROM,
            TO,
            WINDOW,
            RANK,
            CONTAINER,
            VARIABLE,
            new Parameter("by", "window (the default), or run for one row over the whole range.")),
        List.of(
            WindowColumns.START,
            WindowColumns.END,
            text("container", "The host, link or other container."),
            text("variable", "The variable."),
            number("mean", "Its mean over the part of the window in which it has a value."),
            number("integral", "Its integral over the window, in its own unit times seconds."),
            number("covered_s", "The length of that part."),
            text("container_type", "The kind of container.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    boolean whole = query.choice("by", "window", "run").equals("run");
    Cells series = series(run, query);
    int[] order = series.rows().order(OWNER, NAME);
    if (whole) {
      for (int one : order) {
        out.seconds(Math.max(query.from(), run.start())).seconds(Math.min(query.to(), run.end()));
        long covered = series.get(one, LAST) - series.get(one, FIRST);
        write(run.catalog(), series, one, series.rows().real(one, AREA), covered, out);
      }
    } else if (series.size() > 0) {
      int most = Math.max(20, Math.min(Windowing.MOST_BY_DEFAULT, MOST_ROWS / series.size()));
      for (Windowing block : Windowing.of(run, query, most).blocks(series.size())) {
        write(run, series, order, block, out);
      }
    }
  }

  private static Cells series(RunView run, Query query) {
    Scope scope = run.scope(query);
    Catalog names = run.catalog();
    Cells series = new Cells(2, List.of(MIN, MAX, REAL_SUM));
    run.scan(
        Fact.SAMPLES,
        query,
        rows -> {
          for (SampleRow sample = new SampleRow(rows); sample.next(); ) {
            long from = Math.max(scope.from(), sample.start());
            long to = Math.min(scope.to(), sample.end());
            int container = sample.container();
            int variable = sample.variable();
            if (!sample.isCounter()
                && from < to
                && query.keepsRank(container)
                && NetworkFilter.keeps(query, CONTAINER, names.name(container))
                && NetworkFilter.keeps(
                    query, VARIABLE, names.variables().get(variable).getName())) {
              int one = series.at(container, variable);
              series.min(one, FIRST, from);
              series.max(one, LAST, to);
              series.addReal(one, AREA, sample.value() * (double) (to - from));
            }
          }
        });
    return series;
  }

  private static void write(
      RunView run, Cells series, int[] order, Windowing block, RowWriter out) {
    double[] areas = areas(run, series, block);
    for (long window = block.first(); window <= block.last(); window++) {
      int base = (int) (window - block.first()) * series.size();
      for (int one : order) {
        long covered = block.scope().overlap(window, series.get(one, FIRST), series.get(one, LAST));
        if (covered > 0) {
          WindowColumns.write(block, window, out);
          write(run.catalog(), series, one, areas[base + one], covered, out);
        }
      }
    }
  }

  /** Value times nanoseconds, for each series in each window. */
  private static double[] areas(RunView run, Cells series, Windowing block) {
    Scope scope = block.scope();
    double[] areas = new double[(int) block.count() * series.size()];
    run.scan(
        Fact.SAMPLES,
        block.query(),
        rows -> {
          for (SampleRow sample = new SampleRow(rows); sample.next(); ) {
            int one = series.find(sample.container(), sample.variable(), 0, 0);
            if (one < 0 || sample.isCounter()) {
              continue;
            }
            // A running run may have moved on since the series were listed.
            long start = Math.max(sample.start(), series.get(one, FIRST));
            long end = Math.min(sample.end(), series.get(one, LAST));
            long last = scope.lastWindow(end);
            for (long window = scope.firstWindow(start); window <= last; window++) {
              areas[(int) (window - block.first()) * series.size() + one] +=
                  sample.value() * (double) scope.overlap(window, start, end);
            }
          }
        });
    return areas;
  }

  private static void write(
      Catalog names, Cells series, int one, double area, long covered, RowWriter out) {
    Container container = names.containers().get(series.rows().id(one, OWNER));
    out.text(container.getName())
        .text(names.variables().get(series.rows().id(one, NAME)).getName())
        .real(area / (double) covered)
        .real(area / 1e9)
        .seconds(covered)
        .text(container.getType());
  }
}
