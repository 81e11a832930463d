package io.echogram.server.table.time;

import io.echogram.analysis.predict.Advice;
import io.echogram.analysis.predict.Prediction;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Values;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The fixes table. */
public final class FixesTable extends Table {
  public FixesTable() {
    super(
        "fixes",
        "At most three things to fix in a finished run, with what each would gain by itself; the greatest first.",
        List.of(Parameter.FROM, Parameter.TO),
        List.of(
            Column.text("fix", "What to do; null in the one row of a run that cannot be replayed."),
            Column.text("rank", "Where; null for all ranks."),
            Column.text("function", "The function that it concerns."),
            Column.text("source", "Its file and line, if the trace tells."),
            Column.number("gain_s", "How much shorter the run would be with it."),
            Column.number("share", "That as a share of the run or the range, from 0 to 1."),
            Column.note(),
            Column.number(
                "gain_min_s",
                "The least gain, where it depends on how links are shared; else gain_s."),
            Column.number("gain_max_s", "Likewise the greatest.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Advice advice = Advice.of(run, query);
    if (advice.whyNot() != null) {
      out.text(null)
          .text(null)
          .text(null)
          .text(null)
          .seconds(Values.UNKNOWN)
          .real(Double.NaN)
          .text(advice.whyNot())
          .seconds(Values.UNKNOWN)
          .seconds(Values.UNKNOWN);
    }
    for (Advice.Fix fix : advice.fixes()) {
      out.text(fix.what())
          .text(run.catalog().name(fix.rank()))
          .text(fix.function())
          .text(fix.source());
      out.seconds(fix.gain())
          .real((double) fix.gain() / (double) run.duration(query))
          .text(advice.notes(fix).isEmpty() ? null : String.join(" ", advice.notes(fix)));
      Prediction with = fix.with();
      out.seconds(with.recorded() - with.most()).seconds(with.recorded() - with.least());
    }
  }
}
