package io.echogram.server.report;

import io.echogram.analysis.predict.Advice;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Durations;
import io.echogram.server.table.Row;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What to fix first, and a prediction, for the terminal. */
public final class PredictionText {
  private PredictionText() {}

  /** Takes the rows of the table. */
  public static void print(List<Row> prediction, PrintStream out) {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("scenario", "run time", "speed-up")));
    prediction.forEach(
        row ->
            rows.add(
                List.of(
                    row.text("scenario"),
                    Durations.describe(row.nanos("duration_s")),
                    Words.figure(row.number("speedup")))));
    Words.table(out, 1, rows);
    out.println("\n" + prediction.get(1).text("note"));
    out.println(prediction.get(2).text("note").replace(". ", ".\n"));
  }

  /** Prints nothing for a run that has nothing worth fixing. */
  static void printFixes(RunView run, Query part, PrintStream out) {
    Advice advice = Advice.of(run, part);
    List<Advice.Fix> fixes = advice.fixes();
    if (!fixes.isEmpty()) {
      out.println("What to fix first");
      for (int at = 0; at < fixes.size(); at++) {
        Advice.Fix fix = fixes.get(at);
        out.println(
            Words.plain(
                "  %s. Gain %s (%s%%): %s"
                    .formatted(
                        at + 1,
                        Durations.describe(fix.gain()),
                        Math.round(100.0 * (double) fix.gain() / (double) run.duration(part)),
                        fix.what())));
      }
      Optional.ofNullable(advice.doubt()).ifPresent(doubt -> out.println("  " + doubt));
      out.println();
    }
  }
}
