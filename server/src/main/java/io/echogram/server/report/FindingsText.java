package io.echogram.server.report;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.anomaly.Severity;
import java.io.PrintStream;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run's findings, for the terminal. */
public final class FindingsText {
  private static final int TOP = 3;

  private final RunView run;
  private final List<Finding> findings;
  private final PrintStream out;

  public FindingsText(RunView run, PrintStream out) {
    this(run, Query.ALL, out);
  }

  FindingsText(RunView run, Query part, PrintStream out) {
    this.run = run;
    this.out = out;
    findings = Findings.of(run, part);
  }

  /** Every finding that is not silenced, and then how many there are of each severity. */
  public void printAll(Predicate<Finding> silenced) {
    List<Finding> shown = findings.stream().filter(silenced.negate()).toList();
    for (Finding finding : shown) {
      print(finding, "", out);
      out.println();
    }
    String counts =
        Stream.of(Severity.values())
            .map(
                severity ->
                    Words.count(
                        shown.stream().filter(each -> each.severity() == severity).count(),
                        severity.label()))
            .collect(Collectors.joining(", "));
    out.println(
        Words.plain(run.name())
            + ": "
            + counts
            + (shown.size() == findings.size()
                ? ""
                : ", " + (findings.size() - shown.size()) + " silenced")
            + (run.isRunning() ? " so far" : ""));
  }

  /** What a summary opens with. */
  void printErrors() {
    List<Finding> errors = findings.stream().filter(Finding::isError).toList();
    if (!errors.isEmpty()) {
      printTop("Errors", errors);
      out.println();
    }
  }

  /** What it ends with. */
  void printOthers() {
    List<Finding> others = findings.stream().filter(finding -> !finding.isError()).toList();
    if (!others.isEmpty()) {
      printTop(others.size() < findings.size() ? "\nOther findings" : "\nFindings", others);
    } else if (findings.isEmpty()) {
      out.println("\nNo findings.");
    }
  }

  private void printTop(String title, List<Finding> some) {
    out.println(title);
    some.stream().limit(TOP).forEach(finding -> print(finding, "  ", out));
    if (some.size() > TOP) {
      out.println("  and " + (some.size() - TOP) + " more in findings.csv");
    }
  }

  public static void print(Finding finding, String indent, PrintStream out) {
    String label = finding.severity().label() + ": " + finding.kind().label() + ": ";
    out.println(Words.plain(indent + label + finding.message()));
    for (String line : finding.evidence().split(" (?=" + Finding.ALSO + ")", -1)) {
      out.println(Words.plain(indent + "  " + line));
    }
    out.println(Words.plain(indent + "  " + finding.nextStep()));
  }
}
