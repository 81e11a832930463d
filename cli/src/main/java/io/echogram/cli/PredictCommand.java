package io.echogram.cli;

import io.echogram.analysis.predict.Change;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Focus;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.BadInputException;
import io.echogram.server.Tables;
import io.echogram.server.report.PredictionText;
import io.echogram.server.report.ResultFolder;
import io.echogram.server.table.Row;
import io.echogram.server.table.Table;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "predict",
    description =
        "Says how long a run would take with a change, by replaying its own dependencies. Changes combine.",
    footer = {
      "",
      "Example:",
      "  echogram predict sampletraces/halo.trace --ideal-network --speedup rank-5=2"
    })
final class PredictCommand implements Runnable {
  @Parameters(paramLabel = "TRACE", description = RunOpener.TRACE)
  private String trace = "";

  @Option(names = "--ideal-network", description = "Transfers take no time.")
  private boolean idealNetwork;

  @Option(
      names = "--latency",
      paramLabel = "TIME",
      description = "The latency from one rank to another, such as 2us.")
  private @Nullable String latency;

  @Option(
      names = "--bandwidth",
      paramLabel = "RATE",
      description = "The bandwidth, such as 12.5GB/s or 100Gb/s.")
  private @Nullable String bandwidth;

  @Option(
      names = "--speedup",
      paramLabel = "NAME=FACTOR",
      description = "A rank or a function is so many times as fast, such as solve=2.")
  private List<String> speedups = List.of();

  @Option(names = "--balanced", description = "The work is even between the ranks.")
  private boolean balanced;

  @Option(names = "--out", paramLabel = "DIR", description = "Also write prediction.csv there.")
  private @Nullable Path out;

  @Mixin private final RangeOptions range = new RangeOptions();

  @Mixin private final RunOpener opener = new RunOpener();

  @Override
  public void run() {
    Map<String, String> options =
        new HashMap<>(Map.of("ideal_network", "" + idealNetwork, "balanced", "" + balanced));
    options.putAll(range.parameters());
    options.compute("latency", (name, none) -> latency);
    options.compute("bandwidth", (name, none) -> bandwidth);
    // All but the names can be refused before the trace is read.
    Change.parse(Query.parse(options, new Catalog()), new Catalog());
    options.put("speedup", String.join(",", speedups));
    if (out != null) {
      ResultFolder.check(out);
    }
    RunView run = opener.open(trace);
    Table table = Tables.named("prediction");
    List<Row> rows = table.rows(run, Focus.require(options, run));
    if (rows.get(2).text("duration_s").isEmpty()) {
      throw new BadInputException(rows.get(2).text("note"));
    }
    if (out != null) {
      ResultFolder.write(
          out, run.name(), folder -> folder.writeRows(table.name(), table.columns(), rows));
    }
    PredictionText.print(rows, System.out);
  }
}
