package io.echogram.cli;

import io.echogram.analysis.run.Focus;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.BadInputException;
import io.echogram.server.Tables;
import io.echogram.server.report.Report;
import io.echogram.server.report.ResultFolder;
import io.echogram.server.report.SummaryText;
import io.echogram.server.sonar.SonarFiles;
import io.echogram.server.table.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "analyze",
    description = "Analyses a trace, prints a summary and writes the results.",
    footer = {
      "",
      "Example:",
      "  echogram analyze sampletraces/halo.trace --window 10ms --out results"
    })
final class AnalyzeCommand implements Callable<Integer> {
  @Parameters(paramLabel = "TRACE", description = RunOpener.TRACE)
  private String trace = "";

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where to write (default: a new folder named after the trace and the time).")
  private @Nullable Path out;

  @Option(
      names = "--with",
      paramLabel = "TABLE",
      split = ",",
      description = "Also write these large tables: messages, states.")
  private List<String> with = List.of();

  @Option(
      names = "--sonar",
      description = "Also write SONAR's CSV files: aggr_nodes, aggr_avg, cdf-, inj- and iahist-.")
  private boolean sonar;

  @Mixin private final RangeOptions range = new RangeOptions();

  @Mixin private final RunOpener opener = new RunOpener();

  @Override
  public Integer call() {
    List<Table> large = with.stream().map(Tables::named).toList();
    ResultFolder.check(out);
    Map<String, String> options = range.parameters();
    if (sonar && !options.isEmpty()) {
      throw new BadInputException(
          "SONAR's files cover a whole run, so --sonar takes no --from, --to or --focus");
    }
    RunView run = opener.open(trace);
    Query part = Focus.require(options, run).rangeOnly();
    SummaryText summary = new SummaryText(run, part, System.out);
    List<Table> tables =
        Tables.ALL.stream()
            .filter(table -> !(table.isLarge() || table.isView()) || large.contains(table))
            .map(summary::sharing)
            .toList();
    Path written =
        ResultFolder.write(
            out,
            run.name(),
            folder -> {
              new Report(run).write(folder, tables, part);
              folder.writeSummary(run);
              if (sonar) {
                SonarFiles.write(run, folder.path());
              }
            });
    summary.print();
    System.out.println("\nThe results are in " + written);
    return 0;
  }
}
