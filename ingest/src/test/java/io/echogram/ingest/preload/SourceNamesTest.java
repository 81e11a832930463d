package io.echogram.ingest.preload;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          solve.part.0.constprop.1                        | solve
          solve._omp_fn.3                                 | solve
          solve.cold                                      | solve
          Grid::sweep(int) [clone ._omp_fn.0]             | Grid::sweep(int)
          label[abi:cxx11](int)                           | label(int)
          std::pair<int, int> sweep<3, long>(int)         | sweep<3, long>(int)
          (anonymous namespace)::hidden(char const*)      | (anonymous namespace)::hidden(char const*)
          Grid::operator new(unsigned long)               | Grid::operator new(unsigned long)
          __clover_module_MOD_clover_exchange             | clover_module::clover_exchange
          __physics_MOD_advance._omp_fn.0                 | physics::advance
          physics_mp_advance_                             | physics::advance
          _QMphysicsPadvance                              | physics::advance
          dgemm_                                          | dgemm
          MAIN__                                          | main
          __memmove_avx_unaligned_erms                    | memmove
          """)
  void aSymbolGetsTheNameThatWasWritten(String symbol, String name) {
    assertThat(SourceNames.of(symbol, true)).isEqualTo(name);
  }

  @Test
  void aNameFromCKeepsItsUnderscore() {
    assertThat(SourceNames.of("step_", false)).isEqualTo("step_");
  }
}
