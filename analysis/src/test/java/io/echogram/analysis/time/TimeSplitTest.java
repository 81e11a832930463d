package io.echogram.analysis.time;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.MadeRun;
import io.echogram.analysis.run.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeSplitTest {
  private static final int RANKS = 3;
  private static final int LENGTH = 1003;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void everyWindowHasTheTimeOfTheCallsThatCrossIt(int seed) {
    Random random = new Random(seed);
    MadeRun run = new MadeRun(RANKS);
    boolean[][] inMpi = new boolean[RANKS][LENGTH];
    for (int rank = 0; rank < RANKS; rank++) {
      for (int start = 0, end; start < LENGTH; start = end + 1 + random.nextInt(90)) {
        end = Math.min(LENGTH, start + 1 + random.nextInt(90));
        run.call(rank, "MPI_Recv", start, end);
        Arrays.fill(inMpi[rank], start, end, true);
      }
      run.call(rank, "MPI_Recv", LENGTH, LENGTH);
    }
    List<TimeSplit> windows = new ArrayList<>();

    TimeSplit.windows(run.view(), Query.ALL.withWindow(10), windows::add);

    assertThat(windows).hasSize(LENGTH / 10 + 1);
    for (TimeSplit window : windows) {
      long computing = 0;
      for (TimeSplit.Share share : window.ranks()) {
        long mpi = 0;
        for (int time = (int) window.start(); time < Math.min(LENGTH, window.end()); time++) {
          mpi += inMpi[share.rank()][time] ? 1 : 0;
        }
        assertThat(share.mpi()).as("%s at %s", share, window.start()).isEqualTo(mpi);
        computing += window.length() - mpi;
      }
      assertThat(window.total().compute()).isEqualTo(computing);
    }
  }
}
