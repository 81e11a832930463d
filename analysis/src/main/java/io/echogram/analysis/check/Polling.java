package io.echogram.analysis.check;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.time.TimeSplit;
import io.echogram.schemas.Durations;
import io.echogram.schemas.Values;
import java.util.List;
import java.util.stream.IntStream;

/** Finds tests and probes that take much of the ranks' time. */
final class Polling {
  /** Fewer tests than this, on the mean rank, are no loop. */
  private static final int LEAST_POLLS = 10;

  private static final int TIME = 2;

  private Polling() {}

  static void check(RunView run, Query range, TimeSplit split, List<Finding> findings) {
    Catalog names = run.catalog();
    Cells sites = new Cells(2, List.of(Cells.Fold.SUM));
    long[] polls = {0};
    long[] between = {0};
    run.unmerged(
        Profile.MEASURE,
        range,
        (rows, row) -> {
          if (names.isBetweenPolls(rows.get(row, Profile.SITE))) {
            between[0] += rows.get(row, Profile.INCLUSIVE);
          } else if (names.call(rows.get(row, Profile.SITE)).kind().isPoll()) {
            polls[0] += rows.get(row, Profile.CALLS);
            sites.add(
                sites.at(rows.get(row, Profile.RANK), rows.get(row, Profile.SITE)),
                TIME,
                rows.get(row, Profile.INCLUSIVE));
          }
        });
    long time = IntStream.range(0, sites.size()).mapToLong(cell -> sites.get(cell, TIME)).sum();
    double share = (double) time / (double) split.total().life();
    // Ranks that sleep between their polls already poll seldom.
    if (between[0] > 2 * time
        || !(share >= Inefficiencies.COSTLY)
        || polls[0] < (long) LEAST_POLLS * split.ranks().size()) {
      return;
    }
    int top = sites.rows().order(TIME, 0, 1)[sites.size() - 1];
    int site = (int) sites.get(top, 1);
    String caller = names.sites().get(site).getCaller();
    findings.add(
        FindingKind.POLLING
            .finding(
                "The ranks spent %s, %s of their time, in %s."
                    .formatted(
                        Durations.describe(time),
                        Phrases.percent(share),
                        Phrases.count(polls[0], "test") + " and probes"),
                "%s polled longest: %s in %s%s."
                    .formatted(
                        names.name(sites.get(top, 0)),
                        Durations.describe(sites.get(top, TIME)),
                        caller == null ? "" : caller + "/",
                        CallPaths.of(run).place(site, Values.UNKNOWN)),
                "Poll less often, or block in MPI_Wait or MPI_Probe when there is nothing else to do.",
                share)
            .at(names.name(sites.get(top, 0)), names.source(site)));
  }
}
