package io.echogram.server.table.rank;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.measure.rank.Counters;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.schemas.avro.Variable;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The counters table. */
public final class CountersTable extends Table {
  public CountersTable() {
    super(
        "counters",
        "How much each accumulating counter, such as PAPI's, rose on each rank.",
        List.of(FROM, TO, RANK),
        List.of(
            text("rank", "The rank; its threads are added up."),
            text("counter", "The counter's name."),
            number("total", "Its rise."),
            number("per_s", "Its rise per second of the run."),
            text("unit", "Its unit, if the trace gives one."),
            integer("samples", "How often it was read.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Catalog names = run.catalog();
    run.slices(
        Counters.MEASURE,
        RankFilter.byRank(query),
        Slice.Filter.ALL,
        cells -> {
          for (int cell : cells.rows().order(Counters.RANK, Counters.VARIABLE)) {
            Variable counter = names.variables().get(cells.rows().id(cell, Counters.VARIABLE));
            double total = Counters.total(cells, cell);
            out.text(names.name(cells.get(cell, Counters.RANK))).text(counter.getName());
            out.real(total).real(RankFilter.perSecond(total, run, query));
            out.text(counter.getUnit().isEmpty() ? null : counter.getUnit());
            out.integer(cells.get(cell, Counters.READINGS));
          }
        });
  }
}
