package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The collectives on files, and those that make communicators. */
class MeetingsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"OPEN_MPI_4", "MPICH_4"})
  void aLateRankMakesTheOtherWaitAsLongAsItsOwnClockSays(Mpi mpi) throws Exception {
    Jobs.Ended ended = Jobs.check(folder, mpi.run(2, mpi.compile(folder, "meetings.c")));
    try (Replay replay = new Replay()) {
      RunView run = replay.load(ended.trace());
      List<String> calls = ended.out().lines().toList();
      assertThat(calls).hasSize(8);
      for (String call : calls) {
        String[] told = call.split(" ");
        assertThat(
                Replay.rows(run, "call_paths", "rank=rank-0").stream()
                    .filter(row -> row.text("path").endsWith(told[0]))
                    .mapToDouble(row -> row.number("wait_s"))
                    .sum())
            .as(told[0])
            .isCloseTo(Double.parseDouble(told[1]), within(0.03));
      }
      assertThat(ChecksTest.aboutCorrectness(run)).isEmpty();
    }
  }
}
