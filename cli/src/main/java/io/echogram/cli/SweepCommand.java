package io.echogram.cli;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Labels;
import io.echogram.server.report.ResultFolder;
import io.echogram.server.report.RunsText;
import io.echogram.server.runs.Sweep;
import io.echogram.server.table.Row;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sweep",
    description =
        "Sets the runs that have a label side by side: run time, speed-up, efficiencies, and what grows.",
    footer = {"", "Example:", "  echogram sweep --by ranks --label program=heat"})
final class SweepCommand implements Runnable {
  @Option(
      names = "--by",
      required = true,
      paramLabel = "KEY",
      description = "The label that the runs are set against.")
  private String key = "";

  @Option(
      names = "--label",
      paramLabel = "KEY=VALUE",
      description = "Only the runs that have this label.")
  private List<String> labels = List.of();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Also write sweep.csv and sweep_growth.csv there.")
  private @Nullable Path out;

  @Mixin private final RangeOptions range = new RangeOptions();

  @Mixin private final ClientOptions server = new ClientOptions();

  @Override
  public void run() {
    if (out != null) {
      ResultFolder.check(out);
    }
    Map<String, String> options = range.parameters();
    options.put("by", key);
    List<Row> runs = server.client().sweep(options, Labels.parse(labels), false);
    if (runs.isEmpty()) {
      throw new BadInputException(
          "no run has the label '"
              + key
              + "'"
              + (labels.isEmpty() ? "" : " and " + String.join(", ", labels))
              + "; 'echogram runs' shows the labels");
    }
    List<Row> growth = server.client().sweep(options, Labels.parse(labels), true);
    if (out != null) {
      ResultFolder.write(
          out,
          "sweep",
          folder -> {
            folder.writeRows("sweep", Sweep.COLUMNS, runs);
            folder.writeRows("sweep_growth", Sweep.GROWTH_COLUMNS, growth);
          });
    }
    RunsText.printSweep(key, runs, growth, System.out);
  }
}
