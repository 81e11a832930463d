package io.echogram.analysis.predict;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.replay.Timer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SingleLinkTest {
  private final SingleLink link = new SingleLink();
  private final SingleLink.Flow early = new SingleLink.Flow();
  private final SingleLink.Flow late = new SingleLink.Flow();
  private final List<Timer> opened = new ArrayList<>();

  @Test
  void flowsThatOverlapGetHalfEach() {
    link.start(early, 0, 300);
    link.start(late, 100, 50);
    link.advance(Long.MAX_VALUE, opened::add);
    link.advance(Long.MAX_VALUE, opened::add);
    assertThat(List.of(early.end, late.end)).containsExactly(350L, 200L);
  }

  @Test
  void aFlowOpensAtItsDeadlineAndKeepsItsShare() {
    early.deadline = 10;
    link.start(early, 0, 300);
    link.start(late, 0, 50);
    link.advance(Long.MAX_VALUE, opened::add);
    assertThat(opened).containsExactly(early);
    link.advance(Long.MAX_VALUE, opened::add);
    assertThat(late.end).isEqualTo(100);
  }
}
