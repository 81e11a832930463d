package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.SharedServer;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Job scripts that start MPI more than once. */
@Needs({"mpicc.openmpi", "mpirun.openmpi"})
class LaunchesIT {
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
  void everyLaunchIsRecordedAndCanBeChosen() throws Exception {
    Mpi mpi = Mpi.MPICH_4;
    String own = mpi.compile(folder, "mishaps.c");
    List<String> script =
        script(
            line(mpi.run(1, own, "none")),
            line(mpi.run(2, own, "none", "30")) + " &",
            line(mpi.run(2, own, "none", "40")) + " &",
            "wait",
            line(mpi.run(2, own, "stages")) + " &",
            "until [ -e run/launch-4/rank-1.0.events ]; do sleep 0.1; done",
            "sleep 3; touch go1 go2; wait");
    try (Echogram record =
        Jobs.start(
            folder, "record --out run", List.of("env", "MPICC=mpicc.mpich", script.get(0)))) {
      assertThat(record.awaitExit()).as(record.err()).isZero();
      assertThat(record.err()).contains("launch 1 (mishaps, 1 rank", "launch 4 (mishaps, 2 ranks");
      assertThat(record.err())
          .as("the last one waited for 3 s")
          .containsPattern("2 ranks, \\d\\d?\\.?\\d* s\\)\n");
    }
    Echogram longest = Echogram.run(0, folder, "analyze", "run", "--out", "longest");
    assertThat(longest.err())
        .contains("longest launch in run, launch 4", "launch 1 (", "launch 3 (");
    assertThat(longest.out()).contains("80 messages");
    assertThat(Echogram.run(0, folder, "analyze", "run", "--launch", 1, "--out", "first").out())
        .contains("10 messages");
    assertThat(Echogram.run(2, folder, "analyze", "run", "--launch", 5).err())
        .contains("has no launch 5");

    Echogram.run(
        0,
        folder,
        "ingest",
        "run",
        "--run",
        "script",
        "--wait",
        "--bootstrap-servers",
        server.kafka());
    assertThat(List.of(messages("script"), messages("script-launch-4"))).containsExactly(10L, 80L);
    assertThat(List.of(messages("script-launch-2"), messages("script-launch-3")))
        .containsExactlyInAnyOrder(60L, 80L);
  }

  @Test
  void checkFailsAScriptWhoseSecondLaunchIsFaulty() throws Exception {
    String faults = MPI.compile(folder, "faults.c", "-pthread");
    List<String> script =
        script(line(MPI.run(1, program, "none")), line(MPI.run(4, faults, "overlap")));
    try (Echogram check = Jobs.start(folder, "check --out found", script)) {
      assertThat(check.awaitExit()).as(check.err()).isEqualTo(1);
      assertThat(check.out()).contains("job.sh: 0 errors", "job.sh-launch-2: 1 error");
    }
    assertThat(folder.resolve("found/findings.csv")).content().contains("buffer_overlap");
    assertThat(folder.resolve("found/findings.sarif")).content().contains("buffer_overlap");
    Echogram.run(1, folder, "check", "found/traces/job.sh");
    Echogram.run(0, folder, "check", "found/traces/job.sh", "--launch", 1);
  }

  @Test
  void checkDoesNotPassAScriptWithALaunchThatItCannotRecord() throws Exception {
    Mpi other = Mpi.MPICH_4;
    List<String> script =
        script(
            line(MPI.run(1, program, "none")),
            line(other.run(1, other.compile(folder, "mishaps.c"), "none")));
    try (Echogram check =
        Jobs.start(folder, "check", List.of("env", "MPICC=mpicc.openmpi", script.get(0)))) {
      assertThat(check.awaitExit()).as(check.err()).isEqualTo(2);
      assertThat(check.err()).contains("built for another MPI", "does not pass");
    }
  }

  @Test
  void checkSaysWhichLaunchItHasEnded() throws Exception {
    List<String> script =
        script(line(MPI.run(2, program, "kill")), line(MPI.run(2, program, "hang")));
    try (Echogram check = Jobs.start(folder, "check --out found", script)) {
      assertThat(check.awaitExit()).as(check.err()).isEqualTo(1);
    }
    assertThat(Echogram.run(1, folder, "check", "found/traces/job.sh", "--launch", 1).out())
        .contains("crashed or was killed")
        .doesNotContain("check ended");
    assertThat(Echogram.run(1, folder, "check", "found/traces/job.sh", "--launch", 2).out())
        .contains("error: deadlock", "check ended rank-0")
        .doesNotContain("crashed");
  }

  @Test
  void eachLaunchIsARunOfItsOwnWhileTheScriptGoesOn() throws Exception {
    List<String> script =
        script(
            line(MPI.run(1, program, "none")),
            "until [ -e go ]; do sleep 0.1; done",
            line(MPI.run(2, program, "stages")));
    Path trace = folder.resolve("echogram-data/traces/watched");
    try (Echogram watch =
        Jobs.start(folder, "watch --run watched --bootstrap-servers " + server.kafka(), script)) {
      assertThat(api.awaitEnd("watched").get("status").asText()).isEqualTo("complete");
      try (Echogram follower =
          Echogram.start(
              folder,
              "ingest",
              trace,
              "--follow",
              "--run",
              "followed",
              "--bootstrap-servers",
              server.kafka())) {
        api.awaitEnd("followed");
        Files.createFile(folder.resolve("go"));
        Echogram.await(
            "the second launch",
            () -> messages("watched-launch-2") == 40 && messages("followed-launch-2") == 40);
        Files.createFile(folder.resolve("go1"));
        Files.createFile(folder.resolve("go2"));
        assertThat(follower.awaitExit()).as(follower.err()).isZero();
      }
      assertThat(watch.awaitExit()).as(watch.err()).isZero();
    }
    for (String run : List.of("watched-launch-2", "followed-launch-2")) {
      assertThat(api.awaitEnd(run).get("messages").asInt()).isEqualTo(80);
    }
  }

  @Test
  void aCopyOfARunningJobsFolderBlamesNoRank() throws Exception {
    try (Echogram watch =
        Jobs.start(
            folder,
            "watch --run original --bootstrap-servers " + server.kafka(),
            MPI.run(2, program, "stages"))) {
      Echogram.await("the first stage", () -> messages("original") == 40);
      Fixtures.run(folder, "cp", "-r", "echogram-data/traces/original", "copy");
      Files.createFile(folder.resolve("go1"));
      Files.createFile(folder.resolve("go2"));
      assertThat(watch.awaitExit()).isZero();
    }
    server.load("copied", folder.resolve("copy"));
    JsonNode summary = api.json(Api.run("copied"));
    assertThat(summary.get("status").asText()).isEqualTo("incomplete");
    assertThat(summary.get("anomalies").toString())
        .contains("copied while it ran")
        .doesNotContain("crashed");
    assertThat(api.json(Api.run("copied") + "/findings").findValuesAsText("severity"))
        .doesNotContain("error");
  }

  private List<String> script(String... lines) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("job.sh"), "#!/bin/sh\n" + String.join("\n", lines) + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return List.of(file.toString());
  }

  private static String line(List<String> command) {
    return String.join(" ", command);
  }

  private long messages(String run) {
    return Jobs.messages(api, run);
  }
}
