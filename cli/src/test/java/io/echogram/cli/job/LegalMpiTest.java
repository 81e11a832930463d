package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.check.Finding;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The calls of MPI 4, and handles that run out. */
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
}
