package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** MPI calls that are made inside others, and messages that no call completes. */
@Tag("tools")
class CallbacksTest {
  @TempDir static Path folder;
  private static final Map<Mpi, String> PROGRAMS = new EnumMap<>(Mpi.class);
  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  private static Jobs.Ended check(Mpi mpi, String name) throws Exception {
    if (!PROGRAMS.containsKey(mpi)) {
      PROGRAMS.put(
          mpi,
          mpi.compile(Files.createDirectories(folder.resolve(mpi.name())), "callbacks.c", "-O2"));
    }
    Jobs.Ended job = Jobs.check(folder, mpi.run(3, PROGRAMS.get(mpi), name));
    assertThat(job.status()).as(job.err()).isZero();
    return job;
  }

  static Stream<Arguments> cases() {
    return Stream.of(Mpi.values())
        .flatMap(
            mpi ->
                Stream.of("reused_handle", "in_free", "in_finalize", "generalised_request")
                    .map(name -> Arguments.of(mpi, name)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aCallbacksCallsAreThePrograms(Mpi mpi, String name) throws Exception {
    Jobs.Ended job = check(mpi, name);
    RunView run = replay.load(job.trace());
    assertThat(Replay.anomalyKinds(run)).isEmpty();
    assertThat(Jobs.links(run)).containsExactlyInAnyOrderElementsOf(job.out().lines().toList());
    assertThat(ChecksTest.aboutCorrectness(run)).isEmpty();
    if (name.startsWith("in_")) {
      assertThat(Replay.lines(run, "call_paths?rank=rank-0", "source"))
          .contains(Jobs.line("callbacks.c", "The callback's send"));
    }
  }

  @Test
  void mpi4pysReusedHandleHasItsOwnRanks() throws Exception {
    assumeTrue(
        Files.isDirectory(Path.of("/usr/lib/python3/dist-packages/mpi4py")),
        "needs python3-mpi4py");
    List<String> command =
        Mpi.OPEN_MPI_4.run(3, "/usr/bin/python3", Jobs.source("callbacks.py").toString());
    RunView run = replay.load(Jobs.check(folder, command).trace());
    assertThat(Replay.lines(run, "links?by=tag", "sender", "receiver", "tag", "bytes"))
        .contains("rank-2,rank-1,77,1000");
    assertThat(ChecksTest.aboutCorrectness(run)).isEmpty();
  }

  @Test
  void aFreedReceiveTakesItsMessage() throws Exception {
    Jobs.Ended job = check(Mpi.OPEN_MPI_4, "freed_receive");
    RunView run = replay.load(job.trace());
    assertThat(Jobs.links(run)).containsExactly(job.out().strip());
    assertThat(Replay.lines(run, "messages", "bytes")).containsExactlyInAnyOrder("800", "4");
    assertThat(Replay.lines(run, "findings", "kind")).noneMatch(kind -> kind.endsWith("mismatch"));
    assertThat(ChecksTest.aboutCorrectness(run)).isEmpty();
  }

  @Test
  void nothingIsSentToANeighbourThatIsNotThere() throws Exception {
    Jobs.Ended job = check(Mpi.OPEN_MPI_4, "neighbours");
    RunView run = replay.load(job.trace());
    assertThat(job.out().lines().map(line -> line.split(" ")))
        .hasSize(3)
        .allSatisfy(
            said ->
                assertThat(
                        Replay.lines(
                            run,
                            "collectives?rank=" + said[0],
                            "operation",
                            "sent_bytes",
                            "received_bytes"))
                    .contains(said[1]));
  }
}
