package io.echogram.ingest.simgrid.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.echogram.ingest.simgrid.platform.PlatformFiles;
import io.echogram.schemas.BadInputException;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Needs({"smpirun", "c++"})
class LiveCommandTest {
  private static final String REPEATABLE = "--cfg=smpi/simulate-computation:no";

  @TempDir static Path shared;
  @TempDir Path folder;

  @BeforeAll
  static void compilePrograms() throws Exception {
    Fixtures.run(shared, "smpicc", source("pause.c"), "-o", "pause");
    Fixtures.run(
        shared,
        "smpicc",
        Fixtures.sample("programs/halo.c").toAbsolutePath().toString(),
        "-o",
        "halo");
    Files.writeString(shared.resolve("hosts"), "n0:1\nn1:1\n");
    Files.writeString(
        shared.resolve("cluster.xml"),
        """
        <?xml version='1.0'?>
        <!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
        <platform version="4.1">
          <cluster id="c" prefix="n" suffix="" radical="0-7" speed="1Gf" bw="1GBps" lat="5us"/>
        </platform>
        """);
    // Every test then uses the library that two simultaneous first starts left behind.
    List<String> command = List.of("smpirun", "-np", "1", "program");
    var first = CompletableFuture.supplyAsync(() -> prepare(command, shared));
    LiveCommand second = prepare(command, shared);
    assertThat(second.warning()).isEmpty();
    assertThat(first.get()).isEqualTo(second);
    assertThat(shared.resolve("cache").toFile().list()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void lastMessageIsWrittenWhileTheProgramIsStillBusy(boolean platformInCpp) throws Exception {
    List<String> command = pause("wait");
    if (platformInCpp) {
      Fixtures.run(
          folder,
          "c++",
          "-std=c++17",
          "-shared",
          "-fPIC",
          source("platform.cpp"),
          "-o",
          "platform.so",
          "-lsimgrid");
      command.set(command.indexOf("-platform") + 1, folder.resolve("platform.so").toString());
    }
    LiveCommand live = prepare(command, folder);
    Process simulation = start(live.command());
    try {
      for (int i = 0; i < 1000 && simulation.isAlive() && receives(live.trace()) < 10; i++) {
        Thread.sleep(20);
      }
      assertThat(receives(live.trace())).isEqualTo(10);
      assertThat(simulation.isAlive()).isTrue();
    } finally {
      Files.createFile(folder.resolve("go"));
    }
    assertThat(simulation.waitFor()).isZero();
    assertThat(Files.readString(live.trace())).containsPattern("(?m)^15 \\d\\.\\d{9} .* 400$");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-quiet", "-trace-resource", "--cfg=tracing/smpi/internals:yes"})
  void traceHasTheLinesOfAnUnflushedRun(String option) throws Exception {
    List<String> command = smpirun("-np", "8", option, shared.resolve("halo").toString(), "50");
    command.add("--cfg=tracing/platform/topology:no"); // SimGrid aborts drawing a bare cluster.
    LiveCommand live = prepare(command, folder);
    assertThat(start(live.command()).waitFor()).isZero();
    List<String> flushed = sortedEvents(live.trace());
    assertThat(start(unflushed(live)).waitFor()).isZero();
    assertThat(flushed).hasSizeGreaterThan(8 * 6 * 50 * 2).isEqualTo(sortedEvents(live.trace()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"abort", "segv", "exit", "deadlock"})
  void crashKeepsEveryMessageAndItsExitStatus(String crash) throws Exception {
    LiveCommand live = prepare(pause(crash), folder);
    int status = start(live.command()).waitFor();
    assertThat(receives(live.trace())).isEqualTo(10);
    assertThat(status).isNotZero().isEqualTo(start(unflushed(live)).waitFor());
  }

  @Test
  void usersOwnOptionsWinAndTheirWrapperAndPreloadsAreKept() throws Exception {
    List<String> command = new ArrayList<>(List.of("nice", "env", "LD_PRELOAD=libm.so.6"));
    command.addAll(pause("none"));
    command.addAll(
        4, List.of("-wrapper", "env OWN=kept LD_PRELOAD=libdl.so.2", "-trace-file", "own.trace"));
    command.addAll(4, List.of("-machinefile", shared.resolve("hosts").toString()));
    command.add("--cfg=tracing/precision:4");
    LiveCommand live = prepare(command, folder);

    assertThat(start(live.command()).waitFor()).isZero();
    assertThat(live.trace()).isEqualTo(folder.resolve("own.trace"));
    assertThat(Files.readString(live.trace())).containsPattern("(?m)^15 \\d\\.\\d{4} ");
    assertThat(Files.readString(folder.resolve("output"))).contains("own setting kept");
    assertThat(live.command())
        .anyMatch(word -> word.matches("env LD_PRELOAD=libm.so.6:(\\S+) .*=libdl.so.2:\\1"));
    assertThat(live.platform())
        .contains(new PlatformFiles(shared.resolve("cluster.xml"), shared.resolve("hosts")));
  }

  @Test
  void traceNamedInASettingIsTheOneFollowed() throws Exception {
    List<String> command = pause("none");
    command.addAll(1, List.of("--cfg=tracing/filename:set.trace", "-trace-file", "other.trace"));
    LiveCommand live = prepare(command, folder);
    assertThat(start(live.command()).waitFor()).isZero();
    assertThat(live.trace()).hasFileName("set.trace");
    assertThat(receives(live.trace())).isEqualTo(10);
  }

  @Test
  void withoutACompilerTheTraceComesAtTheEndAndTheWarningSaysWhy() throws Exception {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("CXX", "no-such-compiler");
    LiveCommand live =
        LiveCommand.prepare(
            pause("none"), Path.of("run.trace"), folder.resolve("cache"), folder, environment);
    assertThat(live.warning().orElseThrow())
        .contains("when the simulation ends", "no-such-compiler");
    assertThat(start(live.command()).waitFor()).isZero();
    assertThat(receives(live.trace())).isEqualTo(10);
  }

  @Test
  void plainSimulatorIsTracedUpToItsDeath() throws Exception {
    Fixtures.run(
        folder, "c++", "-std=c++17", source("simulator.cpp"), "-o", "simulator", "-lsimgrid");
    Path platform = shared.resolve("cluster.xml");
    LiveCommand live = prepare(List.of("./simulator", platform.toString()), folder);
    assertThat(start(live.command()).waitFor()).isEqualTo(128 + 15);
    assertThat(Files.readString(live.trace())).contains("worker", " 2.000000000 ");
    assertThat(live.platform()).contains(new PlatformFiles(platform, null));
  }

  @ParameterizedTest
  @CsvSource({
    "no-such-program x, no-such-program: command not found",
    "env ./smpirun x, ./smpirun: command not found",
    "ls -l, neither smpirun nor",
    "smpirun -trace-ti x, leave out -trace-ti",
    "smpirun x --cfg=tracing:no, turns tracing off",
    "smpirun -np, -np needs a value",
    "'smpirun -trace-file a,b x', a blank or a comma"
  })
  void commandThatCannotBeWatchedGetsOneClearLine(String command, String cause) {
    assertThatThrownBy(() -> prepare(List.of(command.split(" ")), folder))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  private static LiveCommand prepare(List<String> command, Path folder) {
    return LiveCommand.prepare(
        command, folder.resolve("run.trace"), shared.resolve("cache"), folder, System.getenv());
  }

  private static List<String> smpirun(String... rest) {
    List<String> command = new ArrayList<>(List.of("smpirun", REPEATABLE, "-platform"));
    command.add(shared.resolve("cluster.xml").toString());
    command.addAll(List.of(rest));
    return command;
  }

  private static List<String> pause(String then) {
    return smpirun("-np", "2", "-quiet", shared.resolve("pause").toString(), then);
  }

  private static List<String> unflushed(LiveCommand live) {
    List<String> command = new ArrayList<>(live.command());
    command.set(command.indexOf("-wrapper") + 1, "");
    return command;
  }

  private Process start(List<String> command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("TMPDIR", folder.toString()); // A crash leaves SMPI's files behind.
    return builder
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("output").toFile())
        .start();
  }

  private static long receives(Path trace) throws IOException {
    return Files.exists(trace)
        ? Files.readString(trace).lines().filter(line -> line.matches("16 .* PTP .*")).count()
        : 0;
  }

  private static List<String> sortedEvents(Path trace) throws IOException {
    return Files.readString(trace).lines().filter(line -> !line.startsWith("#")).sorted().toList();
  }

  private static String source(String name) throws Exception {
    return Path.of(LiveCommandTest.class.getResource(name).toURI()).toString();
  }
}
