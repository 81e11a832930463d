package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.cli.broker.Ports;
import io.echogram.server.Tables;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real smpirun under the packaged watch command. */
class WatchIT {
  private static final String SMPIRUN = " -- smpirun -np 4 -platform platform.xml -hostfile hosts ";

  @TempDir static Path cache;
  @TempDir Path folder;

  @BeforeEach
  void compile() throws Exception {
    Fixtures.requireTool("c++");
    Smpi.install(folder, Path.of(WatchIT.class.getResource("stages.c").toURI()));
    // With counts, smpirun names a temporary hostfile in the trace.
    Files.writeString(folder.resolve("hosts"), "a0:1\nb0:2\na1:1\n");
  }

  @Test
  void countsGrowWhileItRunsAndTheTablesAreThoseOfAReplay() throws Exception {
    int port = Ports.free();
    try (Echogram watch =
        watch("--run ring --port 0 --kafka-port " + port + SMPIRUN + "./stages")) {
      Api api = watch.awaitApi();
      try (Updates updates = new Updates(api, "ring")) {
        for (int stage = 1; stage <= 2; stage++) {
          int messages = 40 * stage;
          watch.awaitOutput("stage " + stage + ": " + messages + " messages");
          JsonNode event = updates.until(e -> e.get("messages").asInt() == messages);
          assertThat(event.get("status").asText()).isEqualTo("running");
          assertThat(api.json(Api.run("ring") + "/links")).hasSize(4);
          Files.createFile(folder.resolve("go" + stage));
        }
        JsonNode last = updates.last();
        assertThat(last.get("status").asText()).isEqualTo("complete");
        assertThat(last.get("bytes").asLong()).isEqualTo(120 * 400);
      }
      watch.awaitOutput("Still serving");
      assertThat(watch.out())
          .isEqualTo("stage 1: 40 messages\nstage 2: 80 messages\nstage 3: 120 messages\n");

      Path kept = folder.resolve("echogram-data/traces/ring/ring.trace");
      try (Replay replay = new Replay()) {
        Map<String, String> replayed = Replay.allTables(replay.load("ring", Replay.trace(kept)));
        Tables.ALL.forEach(
            table ->
                assertThat(api.text(Api.run("ring") + "/" + table.name() + "?format=csv"))
                    .as(table.name())
                    .isEqualTo(replayed.get(table.name())));
      }
      assertThat(
              Echogram.run(0, folder, "ingest", kept, "--bootstrap-servers", "127.0.0.1:" + port)
                  .out())
          .contains("already has this trace");

      watch.process().destroy();
      assertThat(watch.awaitExit()).isZero();
    }
  }

  @Test
  void aDeadlockEndsWithItsStatusAndATakenNameStartsNothing() throws Exception {
    String options = "--run stuck --exit --port 0 --kafka-port 0";
    try (Echogram watch = watch(options + SMPIRUN + "./stages deadlock")) {
      assertThat(watch.awaitExit()).as(watch.err()).isEqualTo(134);
      assertThat(watch.err()).contains("The simulation aborted, as on a deadlock");
    }
    try (Echogram again = watch(options + SMPIRUN + "./stages")) {
      assertThat(again.awaitExit()).as(again.err()).isEqualTo(2);
      assertThat(again.err()).contains("there is already a run 'stuck'").doesNotContain("xbt_cfg");
    }
    assertThat(folder.resolve("echogram-data/traces").toFile().list()).containsExactly("stuck");
  }

  @Test
  void aSignalEndsEveryProcessAndTheRunSaysSo() throws Exception {
    try (Echogram watch = feed("watch-stopped", "./stages")) {
      List<ProcessHandle> tree = firstStage(watch, "watch-stopped");
      watch.process().destroy();

      assertThat(watch.awaitExit()).isEqualTo(143);
      assertEnded(tree, "watch-stopped", "simulation_interrupted", "interrupted");
    }
  }

  @Test
  void aKilledSimulationSaysSoAndAnOldTraceIsNotRead() throws Exception {
    Files.copy(Fixtures.sample("halo.trace"), folder.resolve("own.trace"));
    try (Echogram watch = feed("watch-killed", "-trace-file own.trace ./stages")) {
      List<ProcessHandle> tree = firstStage(watch, "watch-killed");
      tree.forEach(ProcessHandle::destroyForcibly);

      assertThat(watch.awaitExit()).isEqualTo(137);
      assertEnded(tree, "watch-killed", "simulation_failed", "killed by SIGKILL");
    }
  }

  @Test
  void aMissingCommandIsOneLineAndLeavesNothing() {
    Echogram watch = Echogram.run(2, folder, "watch", "--", "no-such-simulator", "-np", "4");

    assertThat(watch.err()).hasLineCount(1).contains("no-such-simulator: command not found");
    assertThat(folder.resolve("echogram-data")).doesNotExist();
  }

  private Echogram watch(String arguments) {
    return Echogram.startWith(
        Map.of("XDG_CACHE_HOME", cache.toString()),
        folder,
        (Object[]) ("watch " + arguments).split(" "));
  }

  private Echogram feed(String run, String program) {
    String kafka = SharedServer.get().kafka();
    return watch("--run " + run + " --bootstrap-servers " + kafka + SMPIRUN + program);
  }

  /** Waits until the first stage shows, and gives the simulation's processes. */
  private static List<ProcessHandle> firstStage(Echogram watch, String run) throws IOException {
    watch.awaitOutput("stage 1");
    try (Updates updates = new Updates(SharedServer.get().api(), run)) {
      updates.until(event -> event.get("messages").asInt() == 40);
    }
    List<ProcessHandle> tree =
        watch
            .process()
            .descendants()
            .filter(
                each ->
                    each.info()
                        .commandLine()
                        .orElse("")
                        .matches("\\S+ \\S*/smpirun .*|\\S*/smpimain .*"))
            .toList();
    assertThat(tree).as("smpirun and smpimain").hasSize(2);
    return tree;
  }

  private static void assertEnded(List<ProcessHandle> tree, String run, String kind, String words) {
    assertThat(tree).allSatisfy(process -> assertThat(process.info().commandLine()).isEmpty());
    JsonNode summary = SharedServer.get().api().awaitEnd(run);
    assertThat(summary.get("status").asText()).isEqualTo("incomplete");
    assertThat(summary.get("messages").asInt()).isEqualTo(40);
    assertThat(summary.get("anomalies"))
        .filteredOn(anomaly -> anomaly.get("kind").asText().equals(kind))
        .singleElement()
        .satisfies(anomaly -> assertThat(anomaly.get("detail").asText()).contains(words));
  }
}
