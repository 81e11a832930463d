package io.echogram.processor.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.schemas.rows.Rows;
import org.junit.jupiter.api.Test;

class SparesTest {
  @Test
  void usualTablesServeTheNextRunAndComeEmpty() {
    Spares spares = filled(1000);
    spares.giveBack(true);

    assertThat(Spares.take()).isSameAs(spares);
    assertThat(spares.messages().isEmpty()).isTrue();
  }

  @Test
  void largeTablesAreKeptOnlyUntilTheirRunEnds() {
    Spares spares = filled(4 << 20);
    spares.giveBack(false);
    assertThat(Spares.take()).isSameAs(spares);

    spares.giveBack(true);
    assertThat(Spares.take()).isNotSameAs(spares);
  }

  private static Spares filled(int values) {
    Spares spares = Spares.take();
    Rows messages = spares.messages();
    while (messages.size() * messages.width() < values) {
      messages.add();
    }
    return spares;
  }
}
