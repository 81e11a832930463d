package io.echogram.server.sonar;

import static io.echogram.testsupport.Fixtures.corpus;
import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.echogram.cli.Csv;
import io.echogram.cli.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files of {@code --sonar}, against those that SONAR wrote for its own sample. */
class SonarFilesTest {
  private static final Replay REPLAY = new Replay(3, 5000, 1000);

  @TempDir Path out;

  @AfterAll
  static void close() {
    REPLAY.close();
  }

  @Test
  void luleshGivesSonarsFilesButForTheExtraZeroInTheMeanGap() throws IOException {
    Path sonar = corpus("otf/lulesh_8p.sonar");
    // Few events in a pass, so that it takes several.
    SonarFiles.write(REPLAY.load("lulesh_8p", Replay.trace(corpus("otf/lulesh_8p"))), out, 1500);

    assertThat(out.toFile().list()).hasSize(3 * 8 + 3);
    for (String file : List.of("cdf-p0001.csv", "cdf-pAll.csv", "inj-p0001.csv")) {
      assertThat(out.resolve(file)).hasSameTextualContentAs(sonar.resolve(file));
    }
    List<String> gaps = Files.readAllLines(out.resolve("iahist-p0001.csv"));
    List<String> theirGaps = Files.readAllLines(sonar.resolve("iahist-p0001.csv"));
    assertThat(gaps).hasSameSizeAs(theirGaps);
    for (int gap = 0; gap < gaps.size(); gap++) {
      // SONAR cuts off a difference of ticks; here each stamp is rounded.
      assertThat(Long.parseLong(gaps.get(gap)))
          .isCloseTo(Long.parseLong(theirGaps.get(gap)), within(1L));
    }
    for (String file : List.of("aggr_nodes.csv", "aggr_avg.csv")) {
      List<String> ours = Files.readAllLines(out.resolve(file));
      List<String> theirs = Files.readAllLines(sonar.resolve(file));
      assertThat(ours).hasSameSizeAs(theirs).startsWith(theirs.get(0));
      for (int line = 1; line < theirs.size() && !theirs.get(line).isEmpty(); line++) {
        String[] our = ours.get(line).split(",");
        String[] their = theirs.get(line).split(",");
        // Every rank has 617 gaps, and SONAR divides by 618.
        assertThat(Double.parseDouble(our[5]))
            .isCloseTo(Double.parseDouble(their[5]) * 618 / 617, withinPercentage(0.001));
        our[5] = their[5];
        assertThat(our).containsExactly(their);
      }
    }
  }

  @Test
  void aTraceWithoutCountersLeavesVerbosityEmptyAndInventsNoRows() throws IOException {
    SonarFiles.write(REPLAY.load("late", Replay.trace(sample("late_sender.trace"))), out);

    assertThat(Csv.parse(Files.readString(out.resolve("aggr_nodes.csv")).strip()))
        .isNotEmpty()
        .allSatisfy(rank -> assertThat(rank).containsEntry("Verbosity", ""));
    assertThat(Files.readString(out.resolve("cdf-pAll.csv")))
        .endsWith("\"Collectives\"\n# trace=late, node=All\n# size,occurences,percentage\n\n\n");
  }

  /** The answers are those of printf's %g. */
  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "100, 100",
    "999999.4, 999999",
    "999999.6, 1e+06",
    "44318100, 4.43181e+07",
    "0.0001, 0.0001",
    "0.00001234567, 1.23457e-05",
    "-2.5, -2.5",
    "1e100, 1e+100"
  })
  void numbersAreWrittenAsByACppStream(double value, String text) {
    assertThat(SonarNumbers.real(value)).isEqualTo(text);
  }
}
