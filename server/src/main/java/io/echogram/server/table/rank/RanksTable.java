package io.echogram.server.table.rank;

import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.RankUsage;
import io.echogram.schemas.RecorderKind.Feature;
import io.echogram.schemas.Values;
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;
import java.util.stream.Stream;

/** The ranks table. */
public final class RanksTable extends Table {
  public RanksTable() {
    super(
        "ranks",
        "What each rank sends and receives, the gaps between its network events, its flops, and where it ran.",
        List.of(FROM, TO, RANK),
        Stream.concat(
                RankFigures.columnsAfter(text("rank", "The rank.")).stream(),
                Stream.of(
                    text(
                        "host",
                        "Its node, or its host in a platform; null if the trace does not tell."),
                    Column.integer(
                        "threads",
                        "The most threads that it had at once; null if the trace has no threads."),
                    Column.integer(
                        "peak_memory_bytes",
                        "The most resident memory that was read. Null unless the collector recorded it.")))
            .toList());
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    RankFigures figures = new RankFigures(run, query);
    Catalog names = run.catalog();
    RankUsage usage = RankUsage.whole(run, query);
    int[] lanes = new int[names.containers().size()];
    names.lanes().forEach(lane -> lanes[lane.getContainer()]++);
    for (int rank : figures.ranks()) {
      figures.writeRank(rank, out.text(names.name(rank)));
      // A Paje trace's lanes are types of state.
      boolean threads =
          rank < lanes.length && lanes[rank] > 0 && !names.records(Feature.PAJE_LINKS);
      out.text(names.host(rank))
          .integer(threads ? lanes[rank] : Values.UNKNOWN)
          .integer(usage.of(rank).peakMemory());
    }
  }
}
