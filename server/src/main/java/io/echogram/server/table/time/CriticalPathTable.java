package io.echogram.server.table.time;

import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.path.PathProfile;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.time.SampleCounts;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Values;
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The critical_path table. */
public final class CriticalPathTable extends Table {
  public CriticalPathTable() {
    super(
        "critical_path",
        "The chain that set a finished run's length, by rank and function, longest first.",
        List.of(FROM, TO, RANK),
        List.of(
            text("rank", "The rank."),
            text("function", "The innermost call, or " + Callers.COMPUTING + " outside all."),
            number("time_s", "The path's time there."),
            number("share", "Its share of the path, from 0 to 1."),
            text("path", "The call path on which the function has the largest part of that time."),
            text("source", "Its file and line, if the trace tells."),
            Column.note(),
            CallPathsTable.PATH_ID));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    List<PathProfile.Entry> entries = PathProfile.of(run, query);
    double length = entries.stream().mapToLong(PathProfile.Entry::time).sum();
    SampleCounts samples = SampleCounts.of(run, query);
    for (PathProfile.Entry entry : entries) {
      if (query.keepsRank(entry.rank())) {
        out.text(run.catalog().name(entry.rank())).text(entry.function());
        out.seconds(entry.time()).real(entry.time() / length);
        List<String> path =
            entry.site() == Values.NONE
                ? List.of(entry.function())
                : CallPaths.of(run).functions(entry.site(), entry.callers());
        out.text(String.join("/", path));
        String doubt = UnknownWaits.of(run).why(entry.rank());
        out.text(samples.line(entry.rank(), entry.site()))
            .text(
                doubt == null
                    ? samples.doubt(entry.rank(), entry.function(), entry.time())
                    : "The rank may itself have been waiting for another. " + doubt);
        out.text(CallPaths.id(path));
      }
    }
  }
}
