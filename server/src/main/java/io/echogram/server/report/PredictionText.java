package io.echogram.server.report;

import io.echogram.analysis.predict.Advice;
import io.echogram.analysis.predict.Prediction;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Durations;
import io.echogram.server.table.Row;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/** What to fix first, and a prediction, for the terminal. */
public final class PredictionText {
  private PredictionText() {}

  /** Takes the rows of the table. */
  public static void print(List<Row> prediction, PrintStream out) {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("scenario", "run time", "speed-up")));
    long recorded = prediction.get(0).nanos("duration_s");
    for (Row row : prediction) {
      long least = row.nanos("duration_min_s");
      long most = row.nanos("duration_max_s");
      rows.add(
          List.of(
              row.text("scenario"),
              span(least, most, Durations::describe),
              span(most, least, time -> Words.figure((double) recorded / (double) time))));
    }
    Words.table(out, 1, rows);
    out.println("\n" + prediction.get(1).text("note"));
    out.println(prediction.get(2).text("note").replace(". ", ".\n"));
  }

  /** Prints nothing for a run that has nothing worth fixing. */
  static void printFixes(RunView run, Query part, PrintStream out) {
    Advice advice = Advice.of(run, part);
    List<Advice.Fix> fixes = advice.fixes();
    if (fixes.isEmpty()) {
      return;
    }
    out.println("What to fix first");
    for (int at = 0; at < fixes.size(); at++) {
      Prediction with = fixes.get(at).with();
      long least = with.recorded() - with.most();
      long most = with.recorded() - with.least();
      out.println(
          Words.plain(
              "  %s. Gain %s (%s): %s"
                  .formatted(
                      at + 1,
                      span(least, most, Durations::describe),
                      span(
                          least,
                          most,
                          gain ->
                              Math.round(100.0 * (double) gain / (double) with.recorded()) + "%"),
                      fixes.get(at).what())));
    }
    fixes.stream()
        .flatMap(fix -> advice.notes(fix).stream())
        .distinct()
        .forEach(note -> out.println(Words.plain("  " + note)));
    out.println();
  }

  /** One figure, or a range. */
  private static String span(long from, long to, LongFunction<String> words) {
    return words.apply(from) + (from == to ? "" : " to " + words.apply(to));
  }
}
