package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.Replay;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is left of a job that ends badly, and of a recording that does. */
@Needs({"mpicc.openmpi", "mpirun.openmpi"})
class SurvivalTest {
  private static final Mpi MPI = Mpi.OPEN_MPI_4;
  @TempDir static Path folder;
  private static String program;
  private static Path whole;
  private final Replay replay = new Replay();

  @BeforeAll
  static void compile() throws Exception {
    program = MPI.compile(folder, "mishaps.c");
    whole = Jobs.record(folder, MPI.run(4, program, "none", "100")).trace();
  }

  @AfterEach
  void close() {
    replay.close();
  }

  @Test
  void aKilledJobHasEveryCallUpToItsLast() throws Exception {
    Jobs.Ended job = Jobs.record(folder, MPI.run(2, program, "kill"), 0, Map.of());
    RunView run = replay.load(job.trace());
    assertThat(job.status()).isEqualTo(137);
    assertThat(Jobs.links(run)).containsExactly("rank-0,rank-1,10,40", "rank-1,rank-0,11,44");
    assertThat(Replay.lines(run, "current", "rank", "function", "peer", "tag", "source"))
        .containsExactly("rank-1,MPI_Recv,rank-0,41," + Jobs.line("mishaps.c", "Where it hangs"));
    assertThat(Findings.of(run))
        .filteredOn(Finding::isError)
        .singleElement()
        .asString()
        .contains("ABORTED", "rank-0 crashed or was killed");
  }

  @Test
  void aLimitStopsTheRecordingAndNotTheJob() throws Exception {
    Jobs.Ended job = Jobs.record(folder, MPI.run(2, program, "none", "9000"), 100_000, Map.of());
    assertThat(Files.size(job.trace().resolve("rank-0.0.events"))).isLessThanOrEqualTo(100_000);
    assertStopped(job, "size limit");
  }

  @Test
  void soDoesAFullDisk() throws Exception {
    assumeTrue(Fixtures.mayUnshare(), "needs the right to make namespaces");
    // The small disk is seen only by the job, so its files are copied out before it goes.
    String script =
        "mkdir disk && mount -t tmpfs -o size=600k none disk && out=$ECHOGRAM_OUT && ECHOGRAM_OUT=$PWD/disk \"$@\" && cp disk/* $out";
    List<String> command = new ArrayList<>(List.of("unshare", "--mount", "sh", "-c", script, "sh"));
    command.addAll(MPI.run(2, program, "none", "100000"));
    assertStopped(Jobs.record(folder, command), "the disk is full");
  }

  private void assertStopped(Jobs.Ended job, String why) {
    RunView run = replay.load(job.trace());
    assertThat(job.status()).isZero();
    assertThat(Summary.of(run).status()).isEqualTo(Summary.INCOMPLETE);
    assertThat(Summary.of(run).messages()).isGreaterThan(100);
    assertThat(Summary.of(run).anomalies())
        .anyMatch(each -> each.kind().equals("recording_stopped") && each.detail().contains(why));
    assertThat(Findings.of(run)).noneMatch(Finding::isError);
  }

  @Test
  void aCutOrMissingFileLosesOnlyItsOwnRest() throws Exception {
    Path copy = copy();
    try (RandomAccessFile file =
        new RandomAccessFile(copy.resolve("rank-1.0.events").toFile(), "rw")) {
      // About half of the 100 steps, each of which repeats the first in 16 bytes.
      file.setLength(file.length() - 50 * 16);
    }
    RunView run = replay.load(copy);
    assertThat(Replay.anomalyKinds(run)).contains("cut_off");
    assertThat(Jobs.links(run)).contains("rank-2,rank-3,100,400", "rank-3,rank-0,100,400");
    assertThat(Summary.of(run).messages()).isBetween(250L, 350L);
    Files.delete(copy.resolve("rank-0.0.events"));
    run = replay.load(copy);
    assertThat(Replay.anomalyKinds(run)).contains("missing_file");
    assertThat(Jobs.links(run)).contains("rank-2,rank-3,100,400");
    assertThat(Findings.of(run)).noneMatch(Finding::isError);
  }

  @Test
  void anyDamageToOneFileLeavesTheOthersWhole() throws Exception {
    Path copy = copy();
    byte[] sound = Files.readAllBytes(copy.resolve("rank-1.0.events"));
    Random random = new Random(1);
    for (int round = 0; round < 150; round++) {
      byte[] bytes = sound.clone();
      for (int hits = 1 + random.nextInt(4); hits > 0; hits--) {
        bytes[random.nextInt(round % 2 == 0 ? 1500 : bytes.length)] = (byte) random.nextInt(256);
      }
      Files.write(copy.resolve("rank-1.0.events"), bytes);
      RunView run = replay.load(copy);
      assertThat(Jobs.links(run)).as("round %d", round).contains("rank-2,rank-3,100,400");
      assertThat(Findings.of(run)).doesNotContainNull();
    }
  }

  @Test
  void aJobThatCannotBeRecordedRunsAndIsToldWhy() throws Exception {
    Jobs.Ended other =
        Jobs.record(
            folder,
            List.of(
                "sh",
                "-c",
                String.join(
                    " ",
                    Mpi.MPICH_4.run(
                        2,
                        Mpi.MPICH_4.compile(
                            Files.createDirectory(folder.resolve("other")), "mishaps.c"),
                        "none")),
                MPI.tool("mpirun")));
    assertThat(other.conclusion())
        .contains("No rank was recorded", "built for another MPI", "MPICC");

    Files.writeString(folder.resolve("alone.c"), "int main(void) { return 0; }");
    Fixtures.run(folder, "gcc", "-static", "alone.c", "-o", "alone");
    assertThat(Jobs.record(folder, MPI.run(1, folder.resolve("alone").toString())).conclusion())
        .contains("alone is linked statically");
  }

  private static Path copy() throws IOException {
    Path copy = Files.createTempDirectory(folder, "copy");
    for (String name : whole.toFile().list()) {
      Files.copy(whole.resolve(name), copy.resolve(name));
    }
    return copy;
  }
}
