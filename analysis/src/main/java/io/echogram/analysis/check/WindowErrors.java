package io.echogram.analysis.check;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.WindowRow;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Finds the one-sided accesses that lie outside their target's window, or race with another. */
final class WindowErrors {
  private final RunView run;
  private final Catalog names;
  private final WindowLayouts layouts;
  private final WindowRaces races;

  /** Whether all that the ranks have attached to dynamic windows is known. */
  private final boolean whole;

  private final Map<Integer, Occurrences<String>> outside = new HashMap<>();

  private WindowErrors(RunView run, RecordingGaps recording) {
    this.run = run;
    names = run.catalog();
    layouts = new WindowLayouts(run);
    races = new WindowRaces(run);
    whole = !run.isRunning() && !recording.hasHoles() && !run.hasDropped();
  }

  static void check(RunView run, RecordingGaps recording, List<Finding> findings) {
    if (run.catalog().isChecked()) {
      new WindowErrors(run, recording).report(recording, findings);
    }
  }

  private void report(RecordingGaps recording, List<Finding> findings) {
    run.ordered(Fact.WINDOWS, Query.ALL, row -> true, WindowRow.BY_TIME, this::add);
    outside.forEach(
        (site, seen) -> {
          // MPI may have refused the access too, in words that tell less.
          findings.removeIf(
              other ->
                  other.kind() == FindingKind.INVALID_ARGUMENT
                      && other.message().startsWith(Phrases.call(site, names) + ": it fails"));
          findings.add(describe(site, seen));
        });
    races.check(recording, findings);
  }

  private void add(WindowRow row) {
    if (!row.event().isAccess()) {
      races.synchronise(row);
      return;
    }
    WindowLayouts.Part part = layouts.of(row.window(), row.target());
    if (part == null) {
      return;
    }
    WindowAccess access = new WindowAccess(row, part.unit);
    if (part.holds(access.from, access.to) || (part.dynamic && !whole)) {
      races.add(
          row.window(),
          access,
          access.epoch == WindowRow.Epoch.START
              ? part.exposure(access.rank, row.epochNumber())
              : row.epochNumber());
    } else {
      outside
          .computeIfAbsent(access.site, first -> new Occurrences<>())
          .add(access.rank, access.time, () -> words(access, part));
    }
  }

  private String words(WindowAccess access, WindowLayouts.Part part) {
    return part.dynamic
        ? String.format(
            Locale.ROOT,
            "It accesses %s at the address 0x%x, which %s has not attached.",
            Phrases.count(access.to - access.from, "byte"),
            access.from,
            names.name(access.target))
        : String.format(
            Locale.ROOT,
            "It accesses bytes %,d to %,d, and %s has %s, with a displacement unit of %d.",
            access.from,
            access.to - 1,
            names.name(access.target),
            Phrases.count(part.size(), "byte"),
            part.unit);
  }

  private Finding describe(int site, Occurrences<String> seen) {
    return FindingKind.INVALID_ARGUMENT
        .finding(
            Phrases.call(site, names) + ": the access lies outside its target's window.",
            seen.first().orElseThrow() + " " + seen.words(names),
            "Check the displacement, which counts in the target's unit, and the count and the datatype.",
            seen.cost(run))
        .at(names.name(seen.rank()), names.source(site));
  }
}
