package io.echogram.ingest.progress;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.schemas.MpiCall;
import io.echogram.schemas.avro.Site;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SitesTest {
  @ParameterizedTest
  @CsvSource({
    "solve, solve, TIMED",
    "solve, solve(int), TIMED",
    "Grid::sweep, app::Grid::sweep(int), TIMED",
    "Grid::sweep, app::SubGrid::sweep(int), NONE",
    "solve, solver::solve(int), NONE",
    "solve, solve_all, NONE"
  })
  void theMarkerNamesAFunctionWithoutItsParametersAndOuterScopes(
      String marker, String function, Sites.Naming expected) {
    Sites sites = new Sites(marker);

    sites.add(new Site(function, null, null, null, false, null, false), MpiCall.NOT_MPI);

    assertThat(sites.role(0).naming()).isEqualTo(expected);
  }
}
