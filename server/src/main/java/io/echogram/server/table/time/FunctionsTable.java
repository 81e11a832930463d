package io.echogram.server.table.time;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.FunctionTime;
import io.echogram.analysis.time.SampleCounts;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Values;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;
import java.util.Locale;

/** The functions table. */
public final class FunctionsTable extends Table {
  private static final Parameter BY =
      new Parameter(
          "by",
          "rank (the default), function to add the ranks up, or source to tell source lines apart.");

  public FunctionsTable() {
    super(
        "functions",
        "The time in each function or Paje state, by rank and then longest exclusive time first.",
        List.of(FROM, TO, RANK, BY),
        List.of(
            text("rank", "The rank; null with by=function."),
            text(
                "function",
                "The function or state; "
                    + Callers.COMPUTING
                    + " for the time outside all that no sample explains."),
            integer(
                "calls",
                "The calls that are under way at any time in the range; null for a sampled function, whose calls are not counted."),
            number("inclusive_s", "With the functions that it calls. Recursion counts once."),
            number("exclusive_s", "Without them."),
            text(
                "source",
                "With by=source, the file and line where the trace tells; of a sampled function, the line that most samples found."),
            CallPathsTable.SAMPLES,
            Column.note()));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    FunctionTime.By by =
        FunctionTime.By.valueOf(
            query.choice("by", "rank", "function", "source").toUpperCase(Locale.ROOT));
    SampleCounts samples = SampleCounts.of(run, query);
    FunctionTime.forEach(
        run,
        query,
        by,
        row -> {
          SampleCounts.Count count = samples.in(row.rank(), row.function());
          out.text(run.catalog().name(row.rank()))
              .text(row.function())
              .integer(row.calls())
              .seconds(row.inclusive())
              .seconds(row.exclusive())
              .text(row.source())
              .integer(count.samples())
              .text(row.calls() == Values.UNKNOWN ? count.doubt(row.inclusive()) : null);
        });
  }
}
