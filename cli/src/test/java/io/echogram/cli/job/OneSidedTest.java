package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.check.Finding;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Epochs, races and bounds of one-sided communication, in real jobs. */
@Tag("tools")
class OneSidedTest {
  @TempDir static Path folder;
  private static final CheckedJobs JOBS = new CheckedJobs("one_sided.c");

  private static List<Finding> run(Mpi mpi, String name) throws Exception {
    return JOBS.run(folder, mpi, 3, name);
  }

  @ParameterizedTest
  @EnumSource(names = {"OPEN_MPI_4", "MPICH_4"})
  void accessesThatAreOrderedOrApartGetNothing(Mpi mpi) throws Exception {
    assertThat(run(mpi, "legal")).isEmpty();
  }

  @Test
  void eachRaceAndEachMisusedBufferIsNamedWithBothLines() throws Exception {
    List<Finding> findings = run(Mpi.OPEN_MPI_4, "faults");
    JOBS.expect(findings, "fenced", "window_race", "bytes 20 to 23 of the window of rank-0");
    JOBS.expect(findings, "operations", "window_race", "with MPI_PROD", "with MPI_SUM");
    JOBS.expect(findings, "posted", "window_race", "rank-1 writes", "rank-2 writes", "once");
    JOBS.expect(findings, "shared", "window_race", "rank-1 writes", "rank-2 reads", "shared locks");
    JOBS.expect(findings, "unflushed", "window_race", "No flush", "3 times");
    JOBS.expect(findings, "put_changed", "buffer_modified", "MPI_Put");
    JOBS.expect(findings, "get_changed", "buffer_modified", "still receiving");
    JOBS.expect(findings, "get_overlap", "buffer_overlap", "shares 4 bytes");
    assertThat(findings).hasSize(8);
  }

  @Test
  void anAccessMustLieInTheWindow() throws Exception {
    JOBS.expect(
        run(Mpi.OPEN_MPI_4, "beyond"),
        "beyond",
        "invalid_argument",
        "bytes 60 to 67, and rank-0 has 64 bytes");
  }

  @ParameterizedTest
  @CsvSource({
    "no_epoch,outside any epoch",
    "other_target,does not include its target",
    "left_locked,never unlocked"
  })
  void anAccessMustLieInAnEpochThatIsClosed(String name, String words) throws Exception {
    JOBS.expect(run(Mpi.OPEN_MPI_4, name).subList(0, 1), name, "epoch_error", words);
  }
}
