package io.echogram.analysis.check;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.LinkWaits;
import io.echogram.analysis.time.TimeSplit;
import io.echogram.schemas.Durations;
import io.echogram.schemas.anomaly.Severity;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds the waits and the imbalance that cost a run most. */
final class TimeSinks {
  /** Of all ranks' time. */
  private static final double COSTLY = 0.05;

  private static final double UNBALANCED = 0.85;

  /** What is said of a kind of {@link Wait}. */
  private record Wording(String kind, String doing, String nextStep) {}

  private static final List<Wording> WORDINGS =
      List.of(
          new Wording(
              "late_sender",
              "waiting for messages that had not been sent",
              "Send earlier, or work before waiting. link_waits names the late ranks."),
          new Wording(
              "late_receiver",
              "in sends whose receive had not been posted",
              "Post the receive earlier with MPI_Irecv, or send with MPI_Isend."),
          new Wording(
              "collective_wait",
              "in collectives, waiting for the last member",
              "Even out the work before the collective. link_waits names who comes last."));

  private final RunView run;
  private final TimeSplit split;

  TimeSinks(RunView run) {
    this.run = run;
    split = TimeSplit.whole(run, Query.ALL);
  }

  void check(List<Finding> findings) {
    if (split.ranks().size() > 1 && split.length() > 0) {
      checkWaits(findings);
      checkBalance(findings);
    }
  }

  private void checkWaits(List<Finding> findings) {
    long[] totals = new long[WORDINGS.size()];
    Map<Integer, LinkWaits> costliest = new TreeMap<>();
    LinkWaits.forEach(
        run,
        Query.ALL,
        link -> {
          totals[link.kind()] += link.time();
          costliest.merge(link.kind(), link, (top, next) -> next.time() > top.time() ? next : top);
        });
    double allTime = split.total(share -> share.compute() + share.waiting() + share.mpi());
    costliest.forEach(
        (kind, link) -> {
          if (totals[kind] >= COSTLY * allTime) {
            findings.add(describe(link, totals[kind], totals[kind] / allTime));
          }
        });
  }

  private Finding describe(LinkWaits top, long total, double share) {
    Wording wording = WORDINGS.get(top.kind());
    return new Finding(
        Severity.WARNING,
        wording.kind,
        "The ranks spent %s, %s of their time, %s."
            .formatted(Durations.describe(total), Phrases.percent(share), wording.doing),
        "%s waited longest for %s: %s in %s%s."
            .formatted(
                run.catalog().name(top.rank()),
                run.catalog().name(top.cause()),
                Durations.describe(top.time()),
                Phrases.count(top.count(), "call"),
                top.call() == null ? "" : ", most of it in " + top.call()),
        wording.nextStep,
        share);
  }

  private void checkBalance(List<Finding> findings) {
    double excess = split.mostCompute() - split.meanCompute();
    if (!(split.loadBalance() < UNBALANCED) || excess < COSTLY * split.length()) {
      return;
    }
    TimeSplit.Share busiest =
        Collections.max(split.ranks(), Comparator.comparingLong(TimeSplit.Share::compute));
    findings.add(
        new Finding(
            Severity.WARNING,
            "imbalance",
            "The load balance is %s: even work could save up to %s."
                .formatted(
                    Phrases.percent(split.loadBalance()), Durations.describe(Math.round(excess))),
            "%s computes for %s, and the mean rank for %s."
                .formatted(
                    run.catalog().name(busiest.rank()),
                    Durations.describe(busiest.compute()),
                    Durations.describe(Math.round(split.meanCompute()))),
            "See balance for each rank, efficiency for when, and critical_path for where.",
            excess / split.length()));
  }
}
