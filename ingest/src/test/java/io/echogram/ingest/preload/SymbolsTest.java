package io.echogram.ingest.preload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.echogram.ingest.preload.Symbols.Place;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Needs({"c++", "addr2line", "nm", "objcopy"})
class SymbolsTest {
  /** Prints where two calls return to, and where a function begins. */
  private static final String PROGRAM =
      """
      #include <stdio.h>
      __attribute__((noinline)) void here() { printf("%lx\\n", (long) __builtin_return_address(0)); }
      struct Grid { void step(int) const; };
      void Grid::step(int) const { here(); }
      static void hidden() {
        here();
      }
      int main() { Grid().step(1); hidden(); printf("%lx\\n", (long) &hidden); }
      """;

  @TempDir Path folder;

  @Test
  void debugInformationGivesFunctionAndLine() throws Exception {
    assertThat(places("-g"))
        .containsExactly(
            new Place("Grid::step(int) const", "grid.cpp:4", false, folder + "/"),
            new Place("hidden()", "grid.cpp:6", false, folder + "/"),
            new Place("hidden()", "grid.cpp:5", false, folder + "/"));
  }

  @Test
  void withoutItTheFunctionAloneIsKnown() throws Exception {
    assertThat(places("-g0"))
        .containsExactly(
            new Place("Grid::step(int) const", null, false),
            new Place("hidden()", null, false),
            new Place("hidden()", null, false));
  }

  @Test
  void aStrippedFunctionIsNotTakenForItsNeighbour() throws Exception {
    assertThat(places("-s"))
        .containsExactly(
            new Place("Grid::step(int) const", null, false), Place.UNKNOWN, Place.UNKNOWN);
  }

  @Test
  void aSeparateDebugFileIsFound() throws Exception {
    List<Place> whole = places("-g");
    Fixtures.run(folder, "objcopy", "--only-keep-debug", "grid", "grid.debug");
    Fixtures.run(folder, "objcopy", "--strip-all", "--add-gnu-debuglink=grid.debug", "grid");
    assertThat(places()).isEqualTo(whole);
  }

  @Test
  void aFileThatIsGoneIsNamed() throws Exception {
    try (Symbols symbols = new Symbols(folder.resolve("gone"))) {
      assertThatIOException().isThrownBy(() -> symbols.at(4096)).withMessageContaining("gone");
    }
  }

  private List<Place> places(String flag) throws Exception {
    Files.writeString(folder.resolve("grid.cpp"), PROGRAM);
    Fixtures.run(folder, "c++", flag, "-no-pie", "-rdynamic", "grid.cpp", "-o", "grid");
    return places();
  }

  private List<Place> places() throws Exception {
    List<Long> addresses =
        Fixtures.run(folder, "./grid").lines().map(line -> Long.parseLong(line, 16)).toList();
    List<Place> places = new ArrayList<>();
    try (Symbols symbols = new Symbols(folder.resolve("grid"))) {
      places.add(symbols.at(addresses.get(0) - 1).get(0));
      places.add(symbols.at(addresses.get(1) - 1).get(0));
      places.add(symbols.at(addresses.get(2)).get(0));
    }
    return places;
  }
}
