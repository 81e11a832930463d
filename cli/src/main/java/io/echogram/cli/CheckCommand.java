package io.echogram.cli;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.server.Tables;
import io.echogram.server.report.FindingsText;
import io.echogram.server.report.ResultFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Prints what is wrong or slow in a run, and exits with 1 if there is an error.",
    footer = {"", "Example:", "  echogram check sampletraces/deadlock.trace"})
final class CheckCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "TRACE",
      description =
          "A Paje or JSON-lines file, an OTF or OTF2 archive, a collector's folder, or - for standard input.")
  private String trace = "";

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Also write findings.csv and summary.json there.")
  private @Nullable Path out;

  @Mixin private final RunOpener opener = new RunOpener();

  @Override
  public Integer call() throws IOException {
    if (out != null) {
      ResultFolder.check(out);
    }
    RunView run = opener.open(trace);
    if (out != null) {
      ResultFolder folder = ResultFolder.create(out, run.name());
      folder.writeSummary(run);
      folder.writeTables(run, List.of(Tables.named("findings")));
    }
    new FindingsText(run, System.out).printAll();
    return Findings.of(run).stream().anyMatch(Finding::isError) ? 1 : 0;
  }
}
