package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.check.Finding;
import io.echogram.cli.Replay;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The calls of MPI 4, and handles that leak. */
@Tag("tools")
class LegalMpiTest {
  @TempDir static Path folder;
  private static final CheckedJobs JOBS = new CheckedJobs("legal.c");

  @ParameterizedTest
  @EnumSource(names = {"MPICH_4", "MPICH_5"})
  void whatTheStandardAllowsGetsNothing(Mpi mpi) throws Exception {
    assertThat(JOBS.run(folder, mpi, 2)).isEmpty();
  }

  @Test
  void theLineThatUsesUpTheHandlesComesFirst() throws Exception {
    List<Finding> findings = JOBS.run(folder, Mpi.MPICH_4, 1, "run_out");
    JOBS.expect(
        findings.subList(0, 1), "run_out", "handle_leak", "communicators that are not freed");
    assertThat(findings.get(0).source()).isEqualTo(Jobs.line("legal.c", "&leaked"));
  }

  @Test
  void aLeakInsideALibraryIsANoteThatNamesIt() throws Exception {
    Mpi mpi = Mpi.OPEN_MPI_4;
    Path library =
        Files.move(
            Path.of(mpi.compile(folder, "leaky_library.c", "-g0", "-shared", "-fPIC")),
            folder.resolve("libgrid.so"));
    String program =
        mpi.compile(
            folder, "leaky_library.c", "-DPROGRAM", "-Wl,--no-as-needed", library.toString());
    try (Replay replay = new Replay()) {
      List<Finding> findings =
          ChecksTest.aboutCorrectness(replay.load(Jobs.check(folder, mpi.run(1, program)).trace()));
      assertThat(findings)
          .extracting(each -> each.severity().label() + " " + each.source())
          .containsExactly(
              "warning " + Jobs.line("leaky_library.c", "&own"),
              "note " + Jobs.line("leaky_library.c", "  grid_init();"));
      assertThat(findings.get(1).message()).contains("grid_init of libgrid.so");
    }
  }
}
