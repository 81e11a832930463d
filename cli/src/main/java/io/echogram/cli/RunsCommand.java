package io.echogram.cli;

import io.echogram.schemas.Labels;
import io.echogram.server.report.RunsText;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "runs",
    description = "Lists a server's runs, with their labels, errors and warnings.",
    footer = {"", "Example:", "  echogram runs --label program=heat"})
final class RunsCommand implements Runnable {
  @Option(
      names = "--label",
      paramLabel = "KEY=VALUE",
      description = "Only the runs that have this label.")
  private List<String> labels = List.of();

  @Mixin private final ClientOptions server = new ClientOptions();

  @Override
  public void run() {
    RunsText.printList(server.client().runs(Labels.parse(labels)), System.out);
  }
}
