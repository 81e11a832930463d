package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.SharedServer;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever happens to Echogram, the job has its signals, its surroundings and its exit status. */
@Needs({"mpicc.openmpi", "mpirun.openmpi", "mpicc.mpich", "setsid"})
class HarmlessIT {
  private static final Mpi MPI = Mpi.OPEN_MPI_4;
  private static String program;
  private static String checkpoint;

  @TempDir Path folder;

  @BeforeAll
  static void compile(@TempDir Path shared) throws Exception {
    program = MPI.compile(shared, "mishaps.c");
    // MPICH's runs without a launcher, which would handle the signals in its own way.
    checkpoint = Mpi.MPICH_4.compile(shared, "checkpoint.c");
  }

  @ParameterizedTest
  @CsvSource({
    "TERM, false",
    "USR1, false",
    "USR2, false",
    "INT, true",
    "USR2, true",
    "QUIT, true",
    "CONT TERM, true"
  })
  void aSignalReachesTheJobOnceAndItTakesItsTime(String signal, boolean toGroup) throws Exception {
    try (Echogram record =
        Echogram.startOf(
            Fixtures.requireTool("setsid"),
            Jobs.CACHED,
            folder,
            "env",
            "--default-signal",
            "UCX_TLS=self,sm",
            Echogram.LAUNCHER,
            "record",
            "--out",
            "run",
            "--",
            checkpoint)) {
      record.awaitOutput("running");
      Fixtures.run(
          folder,
          "bash",
          "-c",
          "for each in $0; do kill -s $each -- $1; done",
          signal,
          (toGroup ? "-" : "") + record.process().pid());
      record.awaitOutput("warned");
      // Long enough for a second signal, or a kill after a grace period, to arrive.
      Thread.sleep(signal.equals("TERM") ? 4000 : 1000);
      Files.createFile(folder.resolve("written"));
      assertThat(record.awaitExit()).as(record.err()).isEqualTo(5);
      assertThat(record.out()).isEqualTo("running\nwarned\nsignals: 1\n");
      assertThat(record.err()).hasLineCount(1).contains("Its trace is");
    }
  }

  @Test
  void theJobHasTheUsersWordsVariablesAndDescriptors() throws Exception {
    String script =
        """
        module() { echo loaded; }
        export -f module
        export root=1 java=2 lib=3 LC_ALL=C
        show=(bash -c 'module; echo "$root$java$lib$LC_ALL"; printf %s "$0" | od -An -tx1; echo own >&7
          ls /proc/$$/fd; grep -E "^Sig(Blk|Ign)" /proc/self/status; ulimit -c -n' $'\\xe9')
        "${show[@]}" >plain 7>&1
        "$0" record --out run -- "${show[@]}" >recorded 7>&1
        """;
    try (Echogram both =
        Echogram.startOf(Path.of("bash"), Jobs.CACHED, folder, "-c", script, Echogram.LAUNCHER)) {
      assertThat(both.awaitExit()).as(both.err()).isZero();
    }
    assertThat(folder.resolve("recorded"))
        .hasSameTextualContentAs(folder.resolve("plain"))
        .content()
        .startsWith("loaded\n123C\n e9\nown\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"java", "echogram"})
  void aKilledWatchLeavesTheJobRunningAndIngestResumesItsRun(String killed) throws Exception {
    SharedServer server = SharedServer.get();
    String run = "killed-" + killed;
    Path trace = folder.resolve("echogram-data/traces/" + run);
    try (Echogram watch =
        Jobs.start(
            folder,
            "watch --run " + run + " --bootstrap-servers " + server.kafka(),
            stagesThenExit())) {
      Echogram.await("the first stage", () -> Jobs.messages(server.api(), run) == 40);
      ProcessHandle java = javaOf(watch);
      (killed.equals("java") ? java : watch.process().toHandle()).destroyForcibly();
      Echogram.await("the end of Java", () -> java.info().command().isEmpty());
      letStagesPass();
      Echogram.await("the end of the job", () -> watch.out().contains("all stages done"));
      if (killed.equals("java")) {
        assertThat(watch.awaitExit()).isEqualTo(9);
        assertThat(complaints(watch))
            .singleElement()
            .asString()
            .contains("Java has failed", "echogram ingest " + trace);
      }
    }
    Echogram.run(
        0, folder, "ingest", trace, "--run", run, "--wait", "--bootstrap-servers", server.kafka());
    assertThat(server.api().json(Api.run(run)).get("status").asText()).isEqualTo("complete");
    assertThat(Jobs.messages(server.api(), run)).isEqualTo(80);
  }

  @Test
  void aFullDiskEndsTheServerAndNotTheJob() throws Exception {
    assumeTrue(Fixtures.mayUnshare(), "needs the right to make namespaces");
    String script =
        """
        mkdir disk && mount -t tmpfs -o size=300m none disk || exit
        (until [ -e fill ]; do sleep 0.1; done; cat /dev/zero >disk/filler 2>/dev/null) &
        exec "$0" watch --exit --port 0 --kafka-port 0 --data-dir disk/data -- sh -c "$1"
        """;
    try (Echogram watch =
        Echogram.startOf(
            Path.of("unshare"),
            Jobs.CACHED,
            folder,
            "--mount",
            "sh",
            "-c",
            script,
            Echogram.LAUNCHER,
            stagesThenExit().get(2))) {
      watch.awaitOutput("Echogram is at");
      Files.createFile(folder.resolve("fill"));
      watch.awaitOutput("no space left");
      letStagesPass();
      assertThat(watch.awaitExit()).as(watch.err()).isEqualTo(9);
      assertThat(watch.out()).contains("all stages done");
      assertThat(complaints(watch)).singleElement().asString().contains("The job is not affected");
    }
  }

  @Test
  void aTakenPortCostsOnlyTheLiveView() throws Exception {
    letStagesPass();
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Echogram watch =
            Jobs.start(
                folder,
                "watch --run blind --kafka-port 0 --port " + taken.getLocalPort(),
                stagesThenExit())) {
      assertThat(watch.awaitExit()).as(watch.err()).isEqualTo(9);
      assertThat(complaints(watch)).singleElement().asString().contains("--port", "not shown live");
    }
    assertThat(folder.resolve("echogram-data/traces/blind/rank-1.0.events")).exists();
  }

  @Test
  void aBrokerThatNeverAnswersDoesNotHoldTheJobBack() throws Exception {
    letStagesPass();
    Files.writeString(folder.resolve("patient.properties"), "default.api.timeout.ms=600000");
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        Echogram watch =
            Jobs.start(
                folder,
                "watch --run held --kafka-config patient.properties --bootstrap-servers 127.0.0.1:"
                    + silent.getLocalPort(),
                stagesThenExit())) {
      watch.awaitOutput("all stages done");
    }
    assertThat(folder.resolve("echogram-data/traces/held/rank-1.0.events")).exists();
  }

  @ParameterizedTest
  @CsvSource({
    "MPICC, false, the collector cannot be built",
    "ECHOGRAM_JAVA_OPTS, -Xmx1k, Java has failed",
    "JAVA_HOME, /nowhere, Java has failed"
  })
  void aJobRunsUnrecordedIfEchogramCannotStart(String variable, String value, String cause)
      throws Exception {
    letStagesPass();
    Map<String, String> broken = new HashMap<>(Jobs.CACHED);
    broken.put(variable, value);
    try (Echogram record =
        Echogram.startWith(broken, folder, "record", "--", "sh", "-c", stagesThenExit().get(2))) {
      assertThat(record.awaitExit()).as(record.err()).isEqualTo(9);
      assertThat(record.out()).isEqualTo("all stages done\n");
      assertThat(complaints(record))
          .last()
          .asString()
          .contains(cause, "runs without being recorded");
    }
  }

  @Test
  void aCheckWhoseJavaDiesDoesNotPass() throws Exception {
    try (Echogram check =
        Jobs.start(
            folder,
            "check",
            List.of("sh", "-c", "echo begun; until [ -e go ]; do sleep 0.1; done"))) {
      check.awaitOutput("begun");
      javaOf(check).destroyForcibly();
      check.awaitOutput("it is not checked");
      Files.createFile(folder.resolve("go"));
      assertThat(check.awaitExit()).isEqualTo(3);
    }
  }

  private static ProcessHandle javaOf(Echogram command) {
    return command
        .process()
        .descendants()
        .filter(each -> each.info().command().orElse("").endsWith("/java"))
        .findFirst()
        .orElseThrow();
  }

  private static List<String> stagesThenExit() {
    return List.of(
        "sh",
        "-c",
        String.join(" ", MPI.run(2, program, "stages")) + " && echo all stages done; exit 9");
  }

  private void letStagesPass() throws IOException {
    Files.createFile(folder.resolve("go1"));
    Files.createFile(folder.resolve("go2"));
  }

  private static List<String> complaints(Echogram command) {
    return command.err().lines().filter(line -> line.startsWith("echogram: ")).toList();
  }
}
