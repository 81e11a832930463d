package io.echogram.analysis.check;

import static io.echogram.schemas.Values.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.MadeRun;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.WindowRow;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WindowRacesTest {
  private static final int ACCESSES = 500_000;

  private final RunView run = new MadeRun(3).call(0, "MPI_Put", 0, ACCESSES).view();
  private final WindowRaces races = new WindowRaces(run);

  @Test
  void aRaceIsFoundHoweverManyAccessesLieBetweenItsTwo() {
    put(0, 0);
    for (int access = 0; access < ACCESSES; access++) {
      races.add(1, access(0, 0), access);
    }
    put(1, 0);

    assertThat(kinds()).containsExactly(FindingKind.WINDOW_RACE);
  }

  @Test
  void moreBytesThanItCanFollowAreNamed() {
    for (int offset = 0; offset < ACCESSES; offset++) {
      put(0, offset);
    }

    assertThat(kinds()).containsExactly(FindingKind.NOT_CHECKED);
  }

  private void put(int rank, long offset) {
    races.add(0, access(rank, offset), 0);
  }

  /** One byte into the window of r2. */
  private static WindowAccess access(int rank, long offset) {
    Rows rows = new Rows(WindowRow.WIDTH, 1);
    int puts = WindowRow.Event.PUTS.ordinal();
    int fence = WindowRow.Epoch.FENCE.ordinal();
    rows.add(rank, 1, 0, 0, 0, 0, puts, fence, 0, 2, NONE, NONE, offset, 0, 1);
    return new WindowAccess(new WindowRow(rows).at(0), 1);
  }

  private List<FindingKind> kinds() {
    List<Finding> findings = new ArrayList<>();
    races.check(new RecordingGaps(run), findings);
    return findings.stream().map(Finding::kind).toList();
  }
}
