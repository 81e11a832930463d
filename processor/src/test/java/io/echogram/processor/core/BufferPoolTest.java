package io.echogram.processor.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.schemas.rows.Rows;
import org.junit.jupiter.api.Test;

class BufferPoolTest {
  @Test
  void usualTablesServeTheNextRunAndComeEmpty() {
    BufferPool buffers = filled(1000);
    buffers.giveBack(true);

    assertThat(BufferPool.take()).isSameAs(buffers);
    assertThat(buffers.messages().isEmpty()).isTrue();
  }

  @Test
  void largeTablesAreKeptOnlyUntilTheirRunEnds() {
    BufferPool buffers = filled(4 << 20);
    buffers.giveBack(false);
    assertThat(BufferPool.take()).isSameAs(buffers);

    buffers.giveBack(true);
    assertThat(BufferPool.take()).isNotSameAs(buffers);
  }

  private static BufferPool filled(int values) {
    BufferPool buffers = BufferPool.take();
    Rows messages = buffers.messages();
    while (messages.size() * messages.width() < values) {
      messages.add();
    }
    return buffers;
  }
}
