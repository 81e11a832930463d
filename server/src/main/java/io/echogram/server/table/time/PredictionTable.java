package io.echogram.server.table.time;

import io.echogram.analysis.predict.Advice;
import io.echogram.analysis.predict.Change;
import io.echogram.analysis.predict.Prediction;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Values;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The prediction table. */
public final class PredictionTable extends Table {
  public PredictionTable() {
    super(
        "prediction",
        "How long a finished run would take with a change, from a replay of its own dependencies. Changes combine.",
        List.of(
            Parameter.FROM,
            Parameter.TO,
            new Parameter("ideal_network", "true for transfers that take no time."),
            new Parameter("latency", "From one rank to another, as in 2us."),
            new Parameter("bandwidth", "As in 12.5GB/s or 100Gb/s."),
            new Parameter(
                "speedup",
                "A rank or a function and a factor, as in solve=2; several with commas."),
            new Parameter("balanced", "true for work that is even between the ranks.")),
        List.of(
            Column.text("scenario", "recorded; replayed, with no change; or predicted."),
            Column.number("duration_s", "The length of the run, or of the range."),
            Column.number("speedup", "The recorded length over this one."),
            Column.text("note", "The replay's error, what it ignores, or why there is none."),
            Column.number(
                "duration_min_s",
                "The least length, where it depends on how links are shared; else duration_s."),
            Column.number("duration_max_s", "Likewise the greatest.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Change change = Change.parse(query, run.catalog());
    String why = change.equals(Change.NONE) ? Advice.of(run, query).whyNot() : null;
    long recorded = run.duration(query);
    Prediction found = why == null ? Prediction.of(run, query, change) : null;
    row("recorded", recorded, recorded, null, out).seconds(recorded).seconds(recorded);
    if (found == null) {
      for (String scenario : List.of("replayed", "predicted")) {
        row(scenario, Values.UNKNOWN, recorded, why, out)
            .seconds(Values.UNKNOWN)
            .seconds(Values.UNKNOWN);
      }
      return;
    }

    row("replayed", found.replayed(), recorded, recorded == 0 ? null : error(found), out)
        .seconds(found.replayed())
        .seconds(found.replayed());
    row(
            "predicted",
            found.predicted(),
            recorded,
            String.join(" ", found.assumptions(run, query, change)),
            out)
        .seconds(found.least())
        .seconds(found.most());
  }

  private static String error(Prediction found) {
    boolean modelled =
        found.links() == Prediction.Links.PLATFORM || found.links() == Prediction.Links.UNROUTED;
    return String.format(
        Locale.ROOT,
        "With no change, the replay is off by %+.2f%%. %s",
        (double) Math.round(10_000 * found.error()) / 100,
        modelled
            ? "It works out the messages' times from the platform, so that is a test of the model."
            : "It reuses the recorded times, so that says nothing of the prediction's accuracy.");
  }

  private static RowWriter row(
      String scenario, long duration, long recorded, @Nullable String note, RowWriter out) {
    return out.text(scenario)
        .seconds(duration)
        .real(duration == Values.UNKNOWN ? Double.NaN : (double) recorded / (double) duration)
        .text(note);
  }
}
