package io.echogram.server.report;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.anomaly.Severity;
import java.io.PrintStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run's findings, for the terminal. */
public final class FindingsText {
  private static final int TOP = 3;

  private final RunView run;
  private final List<Finding> findings;
  private final PrintStream out;

  public FindingsText(RunView run, PrintStream out) {
    this.run = run;
    this.out = out;
    findings = Findings.of(run);
  }

  /** Every finding, and then how many there are of each severity. */
  public void printAll() {
    for (Finding finding : findings) {
      print(finding, "");
      out.println();
    }
    String counts =
        Stream.of(Severity.values())
            .map(
                severity ->
                    Words.count(
                        findings.stream().filter(each -> each.severity() == severity).count(),
                        severity.label()))
            .collect(Collectors.joining(", "));
    out.println(Words.plain(run.name()) + ": " + counts + (run.isRunning() ? " so far" : ""));
  }

  void printTop() {
    out.println(findings.isEmpty() ? "\nNo findings." : "\nFindings");
    findings.stream().limit(TOP).forEach(finding -> print(finding, "  "));
    if (findings.size() > TOP) {
      out.println("  and " + (findings.size() - TOP) + " more in findings.csv");
    }
  }

  private void print(Finding finding, String indent) {
    String label = finding.severity().label() + ": " + finding.kind() + ": ";
    out.println(Words.plain(indent + label + finding.message()));
    out.println(Words.plain(indent + "  " + finding.evidence()));
    out.println(Words.plain(indent + "  " + finding.nextStep()));
  }
}
