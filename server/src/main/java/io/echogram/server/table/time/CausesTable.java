package io.echogram.server.table.time;

import io.echogram.analysis.path.Causes;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.SampleCounts;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.schemas.Callers;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The causes table. */
public final class CausesTable extends Table {
  public CausesTable() {
    super(
        "causes",
        "The work at the root of the waits, by rank, function and line; the costliest first. Its total is that of the waits.",
        List.of(Parameter.FROM, Parameter.TO, Parameter.RANK),
        List.of(
            Column.text("rank", "The rank that was late."),
            Column.text(
                "function",
                "Where it took longer than the rank that waited; "
                    + Callers.COMPUTING
                    + " outside all calls."),
            Column.text(
                "source",
                "Its file and line, if the trace tells; outside all calls, those of the MPI call that follows."),
            Column.number(
                "caused_s",
                "The waits of all ranks that go back to it, directly or through further ranks."),
            Column.number("direct_s", "Those of the ranks that waited for this rank itself."),
            Column.note()));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    UnknownWaits unknownWaits = UnknownWaits.of(run);
    String any = unknownWaits.why();
    SampleCounts samples = SampleCounts.of(run, query);
    for (Causes.Cause cause : Causes.of(run, query)) {
      if (query.keepsRank(cause.rank())) {
        String own = unknownWaits.why(cause.rank());
        out.text(run.catalog().name(cause.rank()))
            .text(cause.function())
            .text(cause.source())
            .seconds(cause.caused())
            .seconds(cause.direct());
        out.text(
            own != null
                ? "The rank may itself have been waiting for another. " + own
                : any != null
                    ? "It may have caused more, since some waits are not known. " + any
                    : samples.doubt(cause.rank(), cause.function(), cause.direct()));
      }
    }
  }
}
