package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.SharedServer;
import io.echogram.server.Json;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged commands around a real MPI job. */
@Needs({"mpicc.openmpi", "mpirun.openmpi"})
class JobIT {
  private static final Mpi MPI = Mpi.OPEN_MPI_4;
  private static String program;

  @TempDir Path folder;
  private final SharedServer server = SharedServer.get();
  private final Api api = server.api();

  @BeforeAll
  static void compile(@TempDir Path shared) throws Exception {
    program = MPI.compile(shared, "mishaps.c");
  }

  @Test
  void aRecordedJobKeepsItsInputOutputAndStatus() throws IOException {
    try (Echogram record = start("record --out run1 --limit 1MB", MPI.run(2, program, "echo"))) {
      try (OutputStream input = record.process().getOutputStream()) {
        input.write("typed\n".getBytes(StandardCharsets.UTF_8));
      }
      assertThat(record.awaitExit()).as(record.err()).isEqualTo(7);
      assertThat(record.out()).isEqualTo("typed\n");
    }
    server.load("recorded", folder.resolve("run1"));
    assertThat(messages("recorded")).isEqualTo(20);
    try (Echogram again = start("record --out run1", MPI.run(2, program, "none"))) {
      assertThat(again.awaitExit()).isEqualTo(2);
      assertThat(again.err()).contains("already holds a recording");
    }
  }

  @Test
  void theInstalledArchiveRecordsAJobThroughItsPrintedEnvironment() throws Exception {
    Path archive = Fixtures.ROOT.resolve("cli/target").toAbsolutePath();
    String script =
        "tar xzf \"$0\"/echogram-*.tar.gz && export XDG_CACHE_HOME=\"$PWD/cache\" MPICC=mpicc.openmpi && echogram/bin/echogram record --out \"it's here\" --env >env && . ./env && \"$@\"";
    List<String> command = new ArrayList<>(List.of("sh", "-c", script, archive.toString()));
    command.addAll(MPI.run(3, program, "none"));
    Fixtures.run(folder, command.toArray(String[]::new));

    assertThat(folder.resolve("echogram/include")).isDirectoryContaining("glob:**/echogram.h");
    server.load("installed", folder.resolve("it's here"));
    assertThat(messages("installed")).isEqualTo(30);
  }

  @Test
  void aWatchedJobShowsAsItGoesAndEndsAsItsReplay() throws IOException {
    try (Echogram watch =
        start(
            "watch --run staged --bootstrap-servers " + server.kafka(),
            MPI.run(2, program, "stages"))) {
      for (int stage = 1; stage <= 2; stage++) {
        long expected = 20 + 20L * stage;
        Echogram.await(
            "stage " + stage, () -> messages("staged") == expected || !watch.process().isAlive());
        assertThat(api.json(Api.run("staged")).get("status").asText()).isEqualTo("running");
        Files.createFile(folder.resolve("go" + stage));
      }
      assertThat(watch.awaitExit()).as(watch.err()).isZero();
    }
    assertThat(api.awaitEnd("staged").get("messages").asInt()).isEqualTo(80);
    server.load("staged-again", folder.resolve("echogram-data/traces/staged"));
    for (String table : List.of("/links", "/call_paths", "/waits", "/critical_path", "/findings")) {
      assertThat(api.text(Api.run("staged") + table))
          .isEqualTo(api.text(Api.run("staged-again") + table));
    }
  }

  @Test
  void aHangingJobShowsWhoWaitsForWhom() throws IOException {
    String line = Jobs.line("mishaps.c", "Where it hangs");
    try (Echogram watch =
        start(
            "watch --run hanging --bootstrap-servers " + server.kafka(),
            MPI.run(2, program, "hang"))) {
      Echogram.await(
          "both calls",
          () ->
              messages("hanging") == 20
                  && api.json(Api.run("hanging") + "/current")
                      .findValuesAsText("source")
                      .equals(List.of(line, line)));
      assertThat(api.json(Api.run("hanging") + "/current"))
          .extracting(
              row ->
                  row.get("function").asText()
                      + " "
                      + row.get("peer").asText()
                      + " "
                      + row.get("tag"))
          .containsExactly("MPI_Recv rank-1 40", "MPI_Recv rank-0 41");
      watch.process().destroy();
      assertThat(watch.awaitExit()).as("mpirun's own status after SIGTERM").isEqualTo(1);
    }
    api.awaitEnd("hanging");
    assertThat(api.json(Api.run("hanging") + "/findings").get(0).toString())
        .contains("deadlock", "rank-0", "rank-1", line);
  }

  @Test
  void eachNodeHasAFollowerAndAClockOfItsOwn() throws Exception {
    try (Echogram job = start("record --out run", onTwoNodes("stages"));
        Echogram first = follow("node-a");
        Echogram killed = follow("node-b")) {
      Echogram.await("the first stage", () -> messages("nodes") == 80 || !job.process().isAlive());
      assertThat(job.process().isAlive()).as(job.err()).isTrue();
      killed.kill();
      Files.createFile(folder.resolve("go1"));
      try (Echogram second = follow("node-b")) {
        Echogram.await(
            "the second stage", () -> messages("nodes") == 120 || !second.process().isAlive());
        Files.createFile(folder.resolve("go2"));
        for (Echogram each : List.of(job, first, second)) {
          assertThat(each.awaitExit()).as(each.err()).isZero();
        }
      }
    }
    assertThat(api.awaitEnd("nodes").get("sources").findValuesAsText("source_id"))
        .containsExactly("node-a", "node-b");
    server.load("nodes-again", folder.resolve("run"));
    for (String run : List.of("nodes", "nodes-again")) {
      assertThat(api.json(Api.run(run)).get("status").asText()).isEqualTo("complete");
      assertThat(api.json(Api.run(run) + "/links"))
          .hasSize(4)
          .allSatisfy(
              link -> {
                assertThat(link.get("messages").asInt()).isEqualTo(40);
                assertThat(link.get("latency_min_s").asDouble())
                    .as("%s: %s", run, link)
                    .isBetween(0.0, Jobs.SECONDS_APART / 2.0);
              });
    }
  }

  private Echogram follow(String node) {
    return Echogram.start(
        folder,
        "ingest",
        "run",
        "--follow",
        "--node",
        node,
        "--run",
        "nodes",
        "--bootstrap-servers",
        server.kafka());
  }

  private Echogram start(String words, List<String> job) {
    return Jobs.start(folder, words, job);
  }

  private long messages(String run) {
    return Jobs.messages(api, run);
  }

  private static List<String> onTwoNodes(String mishap) throws Exception {
    return Jobs.withTwoNodes(
        "sh", "-c", String.join(" ", MPI.tool("mpirun"), Jobs.ON_TWO_NODES, program, mishap));
  }

  @Test
  void checkEndsADeadlockAndNothingElse() throws Exception {
    String faults = MPI.compile(folder, "faults.c", "-pthread");
    try (Echogram stuck = start("check --out found", MPI.run(4, faults, "deadlock"));
        Echogram slow = start("check", MPI.run(4, faults, "sleeps"))) {
      assertThat(stuck.awaitExit()).as(stuck.err()).isEqualTo(1);
      assertThat(stuck.out())
          .startsWith("error: deadlock")
          .contains(Jobs.marked("deadlock"))
          .contains("rank-1 waits for tag 1 from rank-0", "check ended rank-0")
          .doesNotContain("crashed");
      assertThat(slow.awaitExit()).as(slow.out()).isZero();
    }
    JsonNode result =
        Json.MAPPER
            .readTree(folder.resolve("found/findings.sarif").toFile())
            .at("/runs/0/results/0");
    assertThat(result.get("ruleId").asText()).isEqualTo("deadlock");
    assertThat(result.findValuesAsText("startLine"))
        .map(line -> "faults.c:" + line)
        .containsExactlyInAnyOrderElementsOf(Jobs.marked("deadlock"));
  }

  @ParameterizedTest
  @CsvSource({"file, MPI_File_open", "tags, MPI_Intercomm_create", "group, MPI_Comm_create_group"})
  void checkEndsADeadlockInAnyCollective(String fault, String call) throws Exception {
    try (Echogram stuck = start("check", MPI.run(2, MPI.compile(folder, "meetings.c"), fault))) {
      assertThat(stuck.awaitExit()).as(stuck.err()).isEqualTo(1);
      assertThat(stuck.out()).containsPattern("error: deadlock: .*" + call);
    }
  }

  @Test
  void checkEndsADeadlockBesideIdleOpenMpThreads() throws Exception {
    String program = MPI.compile(folder, "categories.c", "-fopenmp");
    try (Echogram stuck = start("check", MPI.run(2, program, "hangs"))) {
      assertThat(stuck.awaitExit()).as(stuck.err()).isEqualTo(1);
      assertThat(stuck.out()).contains("error: deadlock");
    }
  }

  @Test
  void aWatchedJobTellsTheCauseOfItsHangAndARecordedOneCanBeSilenced() throws Exception {
    String faults = MPI.compile(folder, "faults.c", "-pthread");
    try (Echogram watch =
        start("watch --check --port 0 --kafka-port 0", MPI.run(4, faults, "order"))) {
      watch.awaitOutput("error: deadlock");
      assertThat(watch.err())
          .containsSubsequence("error: collective_mismatch", "error: deadlock")
          .contains(Jobs.marked("order"));
    }
    try (Echogram record = start("record --check --out run", MPI.run(4, faults, "overlap"))) {
      assertThat(record.awaitExit()).isZero();
    }
    server.load("overlapping", folder.resolve("run"));
    Echogram.run(
        1,
        folder,
        "check",
        "--server",
        api.url(),
        "overlapping",
        "--ignore",
        "handle_leak,faults.c:1");
    assertThat(
            Echogram.run(
                    0,
                    folder,
                    "check",
                    "--server",
                    api.url(),
                    "overlapping",
                    "--ignore",
                    "buffer_overlap@" + Jobs.marked("overlap").get(0))
                .out())
        .contains("0 errors", "1 silenced");
  }
}
