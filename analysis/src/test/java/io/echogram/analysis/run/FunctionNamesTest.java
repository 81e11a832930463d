package io.echogram.analysis.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.echogram.analysis.MadeRun;
import org.junit.jupiter.api.Test;

class FunctionNamesTest {
  @Test
  void onlyALongNameLosesItsParameters() {
    String parameters =
        "(float const (*) [3], std::vector<double, std::allocator<double> > const&)";

    assertThat(FunctionNames.brief("Grid::sweep(int)")).isEqualTo("Grid::sweep(int)");
    assertThat(FunctionNames.brief("(anonymous namespace)::force" + parameters + " const"))
        .isEqualTo("(anonymous namespace)::force(...)");
  }

  @Test
  void aShortNameMustFitOneFunction() {
    Catalog names =
        new MadeRun(1)
            .call(0, "a::Grid::sweep(int)", 0, 1)
            .call(0, "a::Mesh::sweep(int)", 1, 2)
            .view()
            .catalog();

    assertThat(FunctionNames.complete("Grid::sweep", names)).isEqualTo("a::Grid::sweep(int)");
    assertThatThrownBy(() -> FunctionNames.complete("sweep", names))
        .hasMessageContaining("fits 2 functions");
  }
}
