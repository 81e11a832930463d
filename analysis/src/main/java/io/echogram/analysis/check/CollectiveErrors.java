package io.echogram.analysis.check;

import static io.echogram.analysis.measure.Cells.Fold.MIN;
import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.fact.CollectiveMatch;
import io.echogram.analysis.fact.CollectiveMatchRow;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.time.CollectiveMatches;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Folders;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.UnmatchedReasons;
import io.echogram.schemas.Durations;
import io.echogram.schemas.anomaly.ArchiveAnomalies;
import io.echogram.schemas.rows.CollectiveRow;
import io.echogram.schemas.rows.CompletingCall;
import io.echogram.schemas.rows.Rows;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds communicators whose members disagree on a collective. */
final class CollectiveErrors {
  private static final int MOST_REPORTED = 5;

  private static final int KIND = 0;
  private static final int COMMUNICATOR = 1;
  private static final int COUNT = 2;
  private static final int FIRST_TIME = 3;

  private final RunView run;
  private final Catalog names;
  private final RecordingGaps recording;

  CollectiveErrors(RunView run, RecordingGaps recording) {
    this.run = run;
    this.recording = recording;
    names = run.catalog();
  }

  void check(List<Finding> findings) {
    CollectiveArguments arguments = CollectiveArguments.of(run);
    findings.addAll(arguments.findings());
    Cells odd = new Cells(2, List.of(SUM, MIN));
    run.slices(
        CollectiveMatches.MEASURE,
        Query.ALL,
        (rows, row) ->
            rows.get(row, CollectiveMatches.KIND) != CollectiveMatch.MET
                && rows.get(row, CollectiveMatches.KIND) != CollectiveMatch.UNEXPLAINED,
        cells -> {
          for (int cell = 0; cell < cells.size(); cell++) {
            long kind = cells.get(cell, CollectiveMatches.KIND);
            long communicator = cells.get(cell, CollectiveMatches.COMMUNICATOR);
            int sum = odd.at(kind, kind == CollectiveMatch.MEMBERS_UNKNOWN ? NONE : communicator);
            odd.add(sum, COUNT, cells.get(cell, CollectiveMatches.COUNT));
            odd.min(sum, FIRST_TIME, cells.get(cell, CollectiveMatches.FIRST_TIME));
          }
        });
    // After one disagreement a communicator's later calls are out of step, and say nothing new.
    Set<Long> reported = new HashSet<>();
    for (int cell : odd.rows().order(KIND, FIRST_TIME, COMMUNICATOR)) {
      if (odd.get(cell, KIND) == CollectiveMatch.MEMBERS_UNKNOWN) {
        findings.add(unknownMembers(odd.get(cell, COUNT), odd.get(cell, FIRST_TIME)));
      } else if (!arguments.disagreeOn(odd.get(cell, COMMUNICATOR))
          && reported.size() < MOST_REPORTED
          && reported.add(odd.get(cell, COMMUNICATOR))) {
        CollectiveMatchRow first = first(odd, cell);
        // A member that is stuck elsewhere has a finding of its own.
        if (first.kind() != CollectiveMatch.ABSENT
            || !new UnmatchedReasons(run).isBlocked(first.other())) {
          findings.add(mismatch(first, odd.get(cell, COUNT)));
        }
      }
    }
  }

  private static Finding unknownMembers(long calls, long first) {
    return FindingKind.UNKNOWN_MEMBERS.finding(
        Phrases.countWas(calls, "collective call")
            + " left out of the waiting times, because the trace does not tell which other ranks took part.",
        "The first is at " + Durations.describe(first) + ".",
        "SimGrid does not record communicators. Run the simulation under 'echogram watch', which does.",
        0);
  }

  /** The first match of a kind on a communicator. */
  private CollectiveMatchRow first(Cells odd, int cell) {
    long time = odd.get(cell, FIRST_TIME);
    Rows found = new Rows(Fact.MEETINGS.width());
    run.forEach(
        Fact.MEETINGS,
        Query.between(time, time + 1),
        CollectiveMatchRow::new,
        match -> {
          if (match.start() == time
              && match.kind() == odd.get(cell, KIND)
              && match.communicator() == odd.get(cell, COMMUNICATOR)) {
            found.add(match.rows(), match.row());
          }
        });
    return CollectiveMatchRow.BY_RANK.over(found).iterator().next();
  }

  private Finding mismatch(CollectiveMatchRow first, long count) {
    int other = first.other();
    boolean absent = first.kind() == CollectiveMatch.ABSENT;
    String source = source(first.rank(), first.start());
    String others = absent ? null : source(other, first.otherStart());
    boolean certain =
        !recording.hasHoles()
            && !recording.has(ArchiveAnomalies.UNFINISHED_COLLECTIVE)
            && (!absent || Activity.of(run).hasFinalized(other));
    FindingKind kind = certain ? FindingKind.COLLECTIVE_MISMATCH : FindingKind.RECORDING_GAP;
    return kind.finding(
            (certain ? "The members of " : "The records of the members of ")
                + names.groups().get(first.communicator()).name()
                + " disagree on a collective: "
                + names.name(first.rank())
                + " calls "
                + call(first.operation(), first.root(), source)
                + " where "
                + names.name(other)
                + (absent
                    ? " calls none"
                    : " calls " + call(first.otherOperation(), first.otherRoot(), others))
                + ".",
            "The trace has "
                + Phrases.count(count, absent ? "unmatched call" : "mismatched operation")
                + ", the first at "
                + Durations.describe(first.start())
                + ".",
            certain
                ? "All members must make the same collective calls in the same order, with the same root."
                : "The recording has gaps, so the program may be correct. Waiting times after this point may be wrong.",
            1)
        .at(names.name(first.rank()), source);
  }

  /** The line of a rank's collective call that began at a time. */
  private @Nullable String source(int rank, long start) {
    int[] site = {NONE};
    run.forEach(
        Fact.COLLECTIVES,
        Query.between(start, start + 1),
        CollectiveRow::new,
        call -> {
          CompletingCall completing =
              call.rank() == rank && call.start() == start && call.isBlocking()
                  ? call.completing()
                  : null;
          site[0] = completing == null ? site[0] : completing.site();
        });
    return names.source(site[0]);
  }

  private String call(int operation, int root, @Nullable String source) {
    String name = names.name(root);
    return names.text(operation)
        + (name == null ? "" : " with root " + name)
        + (source == null ? "" : " at " + Folders.omit(source));
  }
}
