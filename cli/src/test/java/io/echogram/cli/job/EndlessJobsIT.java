package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.cli.Echogram;
import io.echogram.server.Json;
import io.echogram.testsupport.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs whose hang cannot be proved. They run side by side, since one must stand still for long. */
@Needs("mpirun.openmpi")
class EndlessJobsIT {
  @TempDir private Path checkout;

  @Test
  void checkEndsAPollingLoopByItselfAndAnEndlessLoopAtItsLimit() throws Exception {
    Files.createDirectory(checkout.resolve(".git"));
    // Only the folder in the debug information tells which of the two files was built.
    for (String folder : List.of("cli/job", "other")) {
      Files.copy(
          Jobs.source("endless.c"),
          Files.createDirectories(checkout.resolve(folder)).resolve("endless.c"));
    }
    String program = Mpi.OPEN_MPI_4.compile(checkout, "endless.c");
    try (Echogram polls = start("check --out polls", program, "polls");
        Echogram computes = start("check --out computes --time-limit 8s", program, "computes")) {
      assertThat(computes.awaitExit()).as(computes.err()).isEqualTo(1);
      assertThat(computes.out()).contains("rank-0 outside MPI, in main/converge", "1 error");
      expectFirst("computes", "time_limit");
      assertThat(Echogram.run(1, checkout, "check", "computes/traces/endless").out())
          .contains("error: time_limit");

      assertThat(polls.awaitExit()).as(polls.err()).isEqualTo(1);
      assertThat(polls.out())
          .contains(
              "rank-0 polling in main/poll_in_vain/MPI_Test", "rank-0 waits for tag 7 from rank-1");
      expectFirst("polls", "deadlock");
    }
  }

  private Echogram start(String words, String program, String name) {
    List<String> job = new ArrayList<>(List.of("nice"));
    job.addAll(Mpi.OPEN_MPI_4.run(2, program, name));
    return Jobs.start(checkout, words, job);
  }

  private void expectFirst(String name, String kind) throws Exception {
    JsonNode result =
        Json.MAPPER
            .readTree(checkout.resolve(name).resolve("findings.sarif").toFile())
            .at("/runs/0/results/0");
    assertThat(result.get("ruleId").asText()).isEqualTo(kind);
    assertThat(result.findValuesAsText("uri")).containsOnly("cli/job/endless.c");
    assertThat(result.findValuesAsText("startLine"))
        .map(line -> "endless.c:" + line)
        .containsExactlyInAnyOrderElementsOf(Jobs.marked("endless.c", name));
  }
}
