package io.echogram.analysis.check;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Values;
import io.echogram.schemas.anomaly.Severity;
import io.echogram.schemas.rows.FaultRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Reports the faults that the collector saw within single ranks: one finding for each kind and
 * place.
 */
final class RankFaults {

  /** A window's memory that is freed after the rank's last use, just before the window. */
  private static final String FREED_EARLY = "freed_early";

  private record Key(String label, int site, int other) {
    FindingKind kind() {
      return label.equals(FREED_EARLY) ? FindingKind.BUFFER_FREED : FindingKind.ofFault(label);
    }
  }

  /**
   * @param other leads up to the second call that is involved
   */
  private record Wording(String other, String nextStep) {}

  private static final Map<FindingKind, Wording> WORDINGS =
      Map.of(
          FindingKind.BUFFER_OVERLAP,
          new Wording(
              "The pending operation is",
              "Give each receive its own buffer, wait for the other operation first, or use MPI_IN_PLACE."),
          FindingKind.BUFFER_MODIFIED,
          new Wording(
              "The send is",
              "Complete the operation before you write to its buffer, or use a second buffer."),
          FindingKind.BUFFER_FREED,
          new Wording(
              "It is freed by",
              "Keep the memory until the operation is complete, or the window is freed. Fortran passes an array section that is not contiguous as a temporary copy."),
          FindingKind.EPOCH_ERROR,
          new Wording(
              "The other call is",
              "Put each access between two fences, a lock and an unlock, or a start and a complete, and close each epoch before the next."),
          FindingKind.REQUEST_LEAK,
          new Wording(
              "The receive is",
              "Complete each request with a wait, or with a test that succeeds, before you reuse its variable."),
          FindingKind.HANDLE_LEAK,
          new Wording(
              "The call that fails is",
              "Free the handle when it is no longer needed. Handles that leak in a loop use up MPI's memory."),
          FindingKind.INVALID_ARGUMENT,
          new Wording("", "Correct the arguments of the call, or its place in the program."),
          FindingKind.SIZE_MISMATCH,
          new Wording("", "Check the count and the datatype at both ends."),
          FindingKind.NOT_CHECKED,
          new Wording("", "Its buffers were not checked for overlap or change."),
          FindingKind.ABORTED,
          new Wording(
              "",
              "Fix the errors above, if there are any. The program's own output may tell more."));

  private static final double COST_OF_ABORT = 0.5;

  private final RunView run;
  private final Catalog names;
  private final Map<Key, Occurrences<String>> faults = new HashMap<>();

  RankFaults(RunView run) {
    this.run = run;
    names = run.catalog();
    run.forEach(
        Fact.FAULTS,
        Query.ALL,
        FaultRow::new,
        fault -> {
          String text = names.text(fault.text());
          faults
              .computeIfAbsent(
                  new Key(
                      String.valueOf(names.text(fault.kind())), fault.site(), fault.otherSite()),
                  first -> new Occurrences<>())
              .add(fault.rank(), fault.time(), () -> text);
        });
  }

  /** Whether a rank is known to have ended the job. */
  boolean hasAbort() {
    return faults.keySet().stream().anyMatch(key -> key.kind() == FindingKind.ABORTED);
  }

  void check(List<Finding> findings) {
    faults.forEach(
        (key, seen) -> seen.first().ifPresent(text -> findings.add(describe(key, seen, text))));
  }

  private Finding describe(Key key, Occurrences<String> seen, String text) {

    Wording wording =
        WORDINGS.getOrDefault(
            key.kind(),
            new Wording(
                "", "A later Echogram may know more about faults of the kind " + key.label + "."));
    boolean aborted = key.kind() == FindingKind.ABORTED;
    String where = key.site == Values.NONE ? "" : Phrases.call(key.site, names);
    String message =
        !aborted
            ? where + ": " + text + "."
            : names.name(seen.rank())
                + " did not reach its end: "
                + (where.isEmpty() ? "" : "in " + where + ", ")
                + text
                + ".";
    String other =
        key.other == Values.NONE ? "" : wording.other + " " + Phrases.call(key.other, names) + ". ";
    int site =
        key.kind() == FindingKind.BUFFER_MODIFIED && key.other != Values.NONE
            ? key.other
            : key.site;
    Severity severity = severity(key);
    return key.kind()
        .finding(
            message,
            other + seen.words(names),
            isLibraryLeak(key)
                ? "The call is made inside "
                    + names.library(key.site)
                    + ". If that library has a call to release what it made, make it; otherwise only its authors can mend this."
                : wording.nextStep,
            aborted
                ? COST_OF_ABORT + seen.cost(run) / 100
                : severity == Severity.ERROR ? seen.cost(run) : 0)
        .as(severity)
        .at(names.name(seen.rank()), names.source(site))
        .involving(names, IntStream.of(key.site, key.other));
  }

  /** A leak that has used up MPI's handles names the call that failed for it. */
  private Severity severity(Key key) {
    if (key.kind() == FindingKind.HANDLE_LEAK && key.other != Values.NONE) {
      return Severity.ERROR;
    }
    if (key.label.equals(FREED_EARLY)) {
      return Severity.WARNING;
    }
    return isLibraryLeak(key) ? Severity.NOTE : key.kind().severity;
  }

  private boolean isLibraryLeak(Key key) {
    return (key.kind() == FindingKind.HANDLE_LEAK || key.kind() == FindingKind.REQUEST_LEAK)
        && names.library(key.site) != null;
  }
}
