package io.echogram.cli;

import io.echogram.schemas.Labels;
import io.echogram.schemas.RunNames;
import io.echogram.server.report.RunsText;
import io.echogram.server.report.Words;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "label",
    description = "Changes the labels of a run on a server.",
    footer = {"", "Example:", "  echogram label halo size=128 draft="})
final class LabelCommand implements Runnable {
  @Parameters(index = "0", paramLabel = "RUN", description = "The run's name.")
  private String run = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "KEY=VALUE",
      description = "The labels to set. KEY= removes one.")
  private List<String> labels = List.of();

  @Mixin private final ClientOptions server = new ClientOptions();

  @Override
  public void run() {
    System.out.println(
        Words.plain(
            run
                + ": "
                + RunsText.labels(
                    server.client().label(RunNames.check(run), Labels.parse(labels)))));
  }
}
