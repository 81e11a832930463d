package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.check.Finding;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Memory that goes while MPI is using it. */
@Tag("tools")
class BufferLifetimesTest {
  @TempDir static Path folder;

  @Test
  void eachWayToFreeABufferIsNamedWithBothLines() throws Exception {
    CheckedJobs jobs = new CheckedJobs("lifetimes.cpp");
    List<Finding> findings = jobs.run(folder, Mpi.MPICH_4, 1);
    jobs.expect(findings, "freed", "buffer_freed", "by free");
    jobs.expect(findings, "grown", "buffer_freed", "by realloc");
    jobs.expect(findings, "returned", "buffer_freed", "local variable", "by with_array");
    jobs.expect(findings, "window", "buffer_freed", "before MPI_Win_free", "MPI_Free_mem");
    jobs.expect(findings, "used_again", "buffer_freed", "before MPI_Win_free");
    jobs.expect(findings, "deleted", "buffer_freed", "is freed");
    jobs.expect(findings, "written", "buffer_freed", "MPI_File_iwrite");
    assertThat(findings).hasSize(7).allMatch(each -> each.evidence().contains("happens once"));
  }

  @Test
  void aFortranArraySectionIsFreedAtItsOwnCall() throws Exception {
    assertThat(new CheckedJobs("array_section.f90").run(folder, Mpi.OPEN_MPI_4, 1))
        .singleElement()
        .extracting(each -> each.kind().label(), Finding::places)
        .containsExactly("buffer_freed", List.of(Jobs.line("array_section.f90", "call MPI_Isend")));
  }
}
