package io.echogram.cli.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.SharedServer;
import io.echogram.cli.Smpi;
import io.echogram.testsupport.Fixtures;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchedDeadlockIT {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"deadlock_send, PMPI_Send", "deadlock_receive, PMPI_Recv"})
  void aDeadlockUnderWatchIsAnError(String pattern, String call) throws Exception {
    Smpi.install(folder, Fixtures.sample("programs/patterns.c"));
    SharedServer server = SharedServer.get();
    String run = "watched-" + pattern;
    String command =
        "watch --run %s --bootstrap-servers %s".formatted(run, server.kafka())
            + " -- smpirun -np 4 -platform platform.xml -hostfile hostfile ./patterns "
            + pattern;

    // SimGrid aborts on a deadlock.
    Echogram.run(134, folder, (Object[]) command.split(" "));

    server.api().awaitEnd(run);
    JsonNode first = server.api().json(Api.run(run) + "/findings").get(0);
    assertThat(first.get("severity").asText()).isEqualTo("error");
    assertThat(first.get("kind").asText()).isEqualTo("deadlock");
    assertThat(first.get("message").asText()).contains(call);
  }
}
