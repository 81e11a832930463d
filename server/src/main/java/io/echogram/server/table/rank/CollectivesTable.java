package io.echogram.server.table.rank;

import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.rank.CollectiveCalls;
import io.echogram.analysis.measure.rank.Volume;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;
import java.util.stream.Stream;

/** The collectives table. */
public final class CollectivesTable extends Table {
  private static final int COMMUNICATOR = 0;
  private static final int OPERATION = 1;
  private static final int SENT = 2;
  private static final int RECEIVED = SENT + Volume.WIDTH;
  private static final int TIME = RECEIVED + Volume.WIDTH;

  public CollectivesTable() {
    super(
        "collectives",
        "Collective calls by communicator and operation.",
        List.of(FROM, TO, RANK),
        List.of(
            text("communicator", "Its name; empty where the trace gives none, as in SimGrid's."),
            text("operation", "Such as MPI_Allreduce."),
            integer("calls", "One for each rank that takes part, each time."),
            integer("sent_bytes", "What the calls sent, as the recorder counts it."),
            integer("received_bytes", "What they received."),
            number("time_s", "The time from their start to their end, summed over ranks."),
            integer("members", "The size of the communicator.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Cells sums = new Cells(2, Stream.concat(Volume.folds(2).stream(), Stream.of(SUM)).toList());
    run.slices(
        CollectiveCalls.MEASURE,
        RankFilter.byRank(query),
        Slice.Filter.ALL,
        cells -> add(cells, sums));
    Catalog names = run.catalog();
    for (int sum : sums.rows().order(COMMUNICATOR, OPERATION)) {
      int id = sums.rows().id(sum, COMMUNICATOR);
      Catalog.Members group = id == NONE ? null : names.groups().get(id);
      Volume sent = Volume.at(sums, sum, SENT);
      out.text(group == null ? null : group.name()).text(names.text(sums.get(sum, OPERATION)));
      out.integer(sent.count()).integer(sent.bytes());
      out.integer(Volume.at(sums, sum, RECEIVED).bytes()).seconds(sums.get(sum, TIME));
      out.integer(
          group == null || group.containers().isEmpty() ? UNKNOWN : group.containers().size());
    }
  }

  private static void add(Cells cells, Cells sums) {
    for (int cell = 0; cell < cells.size(); cell++) {
      int sum =
          sums.at(
              cells.get(cell, CollectiveCalls.COMMUNICATOR),
              cells.get(cell, CollectiveCalls.OPERATION));
      long calls = cells.get(cell, CollectiveCalls.CALLS);
      Volume.add(sums, sum, SENT, calls, cells.get(cell, CollectiveCalls.SENT_SIZE));
      Volume.merge(sums, sum, RECEIVED, cells, cell, CollectiveCalls.RECEIVED);
      sums.add(sum, TIME, cells.get(cell, CollectiveCalls.TIME));
    }
  }
}
