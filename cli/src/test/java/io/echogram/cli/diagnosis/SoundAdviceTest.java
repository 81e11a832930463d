package io.echogram.cli.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.server.report.SummaryText;
import io.echogram.testsupport.Fixtures;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Advice is given only where it can hold, and a guess is worded as one. */
class SoundAdviceTest {
  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  @ParameterizedTest
  @CsvSource({"eztrace2_lost, lost_message", "eztrace2_mismatch, collective_mismatch"})
  void aBrokenRunOpensWithItsErrorAndGetsNoFixes(String name, String error) {
    RunView run = replay.load(Simulations.source("cases/" + name));
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    new SummaryText(run, Query.ALL, new PrintStream(text, true, UTF_8)).print();
    assertThat(text.toString(UTF_8))
        .startsWith("Errors\n  error: " + error)
        .doesNotContain("What to fix");
    assertThatThrownBy(() -> Replay.rows(run, "prediction", "ideal_network=true"))
        .hasMessageContaining("cannot be replayed");
  }

  /** In heat.c, a hot spot is on rank 5 and then on rank 6, and all ranks use MPI_Irecv. */
  @Test
  void oneCauseIsOneFindingWhoseAdviceNamesIt() {
    RunView run = replay.load(Fixtures.sample("halo.trace"));
    assertThat(Replay.rows(run, "findings"))
        .singleElement()
        .satisfies(
            found -> {
              assertThat(found.text("kinds")).isEqualTo("late_sender,collective_wait,imbalance");
              assertThat(found.text("message")).startsWith("rank-5 computing causes");
              assertThat(found.text("next_step"))
                  .startsWith("Move work from rank-5, rank-6")
                  .doesNotContain("MPI_Irecv");
            });
  }

  @Test
  void noLinkCarriesMoreThanItsCapacity() {
    RunView run = replay.load(Fixtures.sample("halo.trace"));
    assertThat(Replay.rows(run, "network"))
        .isNotEmpty()
        .allMatch(link -> link.number("utilisation_peak") <= 1);
  }
}
