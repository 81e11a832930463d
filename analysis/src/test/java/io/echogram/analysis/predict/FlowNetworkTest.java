package io.echogram.analysis.predict;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Link 0 carries 10 bytes a nanosecond, and link 1 carries 2. */
class FlowNetworkTest {
  private static final double UNBOUNDED = Double.POSITIVE_INFINITY;

  private final FlowNetwork network = new FlowNetwork(new double[] {10, 2});
  private final List<FlowNetwork.Flow> flows = new ArrayList<>();

  @Test
  void aFlowGetsWhatAnotherCannotUse() {
    start(0, 1800, 1, UNBOUNDED, 0);
    start(0, 200, 1, UNBOUNDED, 0, 1);
    assertThat(ends()).containsExactly(100 + 1000L / 10, 100L);
  }

  @Test
  void ratesGoInverselyWithPenalties() {
    start(0, 800, 1, UNBOUNDED, 0);
    start(0, 1200, 4, UNBOUNDED, 0);
    assertThat(ends()).containsExactly(100L, 200L);
  }

  @Test
  void aLateFlowSlowsAnEarlyOneDownToItsBound() {
    start(0, 1700, 1, UNBOUNDED, 0);
    start(100, 600, 1, 3, 0);
    assertThat(ends()).containsExactly(100 + 700L / 7, 300L);
  }

  @Test
  void timeStopsBeforeTheLimit() {
    start(0, 1000, 1, UNBOUNDED, 0);
    assertThat(network.advance(100, flow -> {})).isFalse();
    start(50, 500, 1, UNBOUNDED, 0);
    assertThat(ends()).containsExactly(150L, 150L);
  }

  private void start(long time, double bytes, double penalty, double bound, int... links) {
    double[] weights = new double[links.length];
    Arrays.fill(weights, 1);
    FlowNetwork.Flow flow = new FlowNetwork.Flow(0, flows.size());
    flows.add(flow);
    network.start(flow, time, new FlowNetwork.Path(links, weights, penalty), bytes, bound);
  }

  private List<Long> ends() {
    flows.forEach(each -> network.advance(Long.MAX_VALUE, flow -> {}));
    return flows.stream().map(flow -> flow.end).toList();
  }
}
