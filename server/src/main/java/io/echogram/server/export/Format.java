package io.echogram.server.export;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.anomaly.Severity;
import io.echogram.server.report.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a run can be exported as. Each is written as it is read, in bounded memory. */
public enum Format {
  PERFETTO,
  PJ_DUMP;

  public static Format named(String name) {
    return Stream.of(values())
        .filter(format -> format.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "--format: '" + name + "' is not one of perfetto, pj_dump, parquet"));
  }

  /** What is amiss with the run itself, a sentence each. */
  static List<String> caveats(RunView run) {
    Summary summary = Summary.of(run);
    List<String> notes = new ArrayList<>();
    if (run.isRunning()) {
      notes.add("The run is still going on: the file holds what has come so far.");
    }
    for (Summary.Noted anomaly : summary.anomalies()) {
      if (anomaly.severity().equals(Severity.ERROR.label())) {
        notes.add(
            "The trace is incomplete at " + anomaly.firstPosition() + ": " + anomaly.detail());
      }
    }
    return notes;
  }

  /** Leaves the stream open. Gives what the user should know of the file, a sentence each. */
  public List<String> write(RunView run, OutputStream out) throws IOException {
    Summary summary = Summary.of(run);
    List<String> notes = caveats(run);
    if (summary.unmatchedSends() + summary.unmatchedReceives() > 0) {
      notes.add(
          "Left out for want of a partner: %s and %s. 'echogram analyze' lists them in unmatched.csv."
              .formatted(
                  Words.count(summary.unmatchedSends(), "send"),
                  Words.count(summary.unmatchedReceives(), "receive")));
    }
    notes.addAll(
        switch (this) {
          case PERFETTO -> ChromeTrace.write(run, out);
          case PJ_DUMP -> PjDump.write(run, out);
        });
    return notes;
  }
}
