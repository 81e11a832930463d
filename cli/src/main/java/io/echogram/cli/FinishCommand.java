package io.echogram.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.analysis.run.Feed;
import io.echogram.server.report.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "finish",
    description =
        "Ends a run whose sources will never all end. It keeps what has come, and is incomplete.",
    footer = {"", "Example:", "  echogram finish big --server http://127.0.0.1:8080"})
final class FinishCommand implements Runnable {
  @Parameters(paramLabel = "RUN", description = "The run's name.")
  private String run = "";

  @Mixin private final ClientOptions server = new ClientOptions();

  @Override
  public void run() {
    JsonNode summary = server.client().finish(run);
    boolean whole =
        summary.path("sources").findValuesAsText("status").stream()
                .filter(Feed.ENDED::equals)
                .count()
            == summary.path("expected_sources").asInt();
    System.out.println(
        Words.plain(
            "The run '"
                + run
                + "' "
                + (whole ? "had ended by itself" : "is finished as incomplete")
                + ", with "
                + Words.count(summary.path("messages").asLong(), "message")
                + "."));
  }
}
