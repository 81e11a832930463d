package io.echogram.cli;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.RunNames;
import io.echogram.server.http.ApiClient;
import io.echogram.server.report.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "delete",
    description = "Removes runs from a server, and frees their space.",
    footer = {"", "Example:", "  echogram delete halo halo-2"})
final class DeleteCommand implements Runnable {
  @Parameters(paramLabel = "RUN", arity = "1..*", description = "The runs' names.")
  private List<String> runs = List.of();

  @Mixin private final ClientOptions server = new ClientOptions();

  /** A name that is wrong does not keep the others. */
  @Override
  public void run() {
    ApiClient client = server.client();
    List<String> refusals = new ArrayList<>();
    for (String run : new LinkedHashSet<>(runs)) {
      try {
        client.delete(RunNames.check(run));
        System.out.println(Words.plain("Deleted the run '" + run + "'."));
      } catch (BadInputException e) {
        refusals.add(String.valueOf(e.getMessage()));
      }
    }
    if (!refusals.isEmpty()) {
      throw new BadInputException(String.join("; ", refusals));
    }
  }
}
