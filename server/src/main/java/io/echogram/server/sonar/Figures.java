package io.echogram.server.sonar;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.measure.rank.Volume;
import io.echogram.analysis.network.RankTraffic;
import io.echogram.analysis.run.RunView;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * A line of SONAR's aggregates. As there, a collective call counts as one message sent and one
 * received, and idle times are nanoseconds that begin with the trace. NaN is unknown.
 */
record Figures(
    double verbosity,
    double messageRate,
    double idleMin,
    double idleMax,
    double idleMean,
    double sent,
    double received,
    double sentBytes,
    double receivedBytes) {

  static final String HEADER =
      "Process,Verbosity,MessageRate,MPI_idle_min,MPI_idle_max,MPI_idle_avg,"
          + "TX_Messages,RX_Messages,TX_Bytes,RX_Bytes\n";

  static Figures of(RankTraffic.Sums rank, Timeline timeline, RunView run) {
    DoubleSummaryStatistics idle = new DoubleSummaryStatistics();
    long previous = run.start();
    for (int event = 0; event < timeline.events().size(); event++) {
      long time = timeline.events().get(event, Timeline.TIME);
      idle.accept((double) (time - previous));
      // SONAR notes a collective as such, and then as a send and as a receive.
      if (timeline.is(event, Timeline.Kind.COLLECTIVE_SEND)) {
        idle.accept(0);
      }
      previous = time;
    }
    double calls = (double) rank.given().count();
    double sent = (double) rank.sent().count() + calls;
    return new Figures(
        rank.bytesPerFlop(),
        sent / ((run.end() - run.start()) / 1e9),
        idle.getMin(),
        idle.getMax(),
        idle.getSum() / (double) idle.getCount(),
        sent,
        (double) rank.received().count() + calls,
        bytes(rank.sent(), rank.given()),
        bytes(rank.received(), rank.taken()));
  }

  /** The line of aggr_avg.csv: each column's mean over the ranks that have it. */
  static String meanLine(List<Figures> ranks) {
    return Stream.<ToDoubleFunction<Figures>>of(
            Figures::verbosity,
            Figures::messageRate,
            Figures::idleMin,
            Figures::idleMax,
            Figures::idleMean,
            Figures::sent,
            Figures::received,
            Figures::sentBytes,
            Figures::receivedBytes)
        .map(column -> ranks.stream().mapToDouble(column).filter(Double::isFinite).average())
        .map(mean -> SonarNumbers.real(mean.orElse(Double.NaN)))
        .collect(Collectors.joining(",", "-1,", "\n"));
  }

  String line(int process) {
    return Stream.concat(
            DoubleStream.of(verbosity, messageRate, idleMin, idleMax, idleMean)
                .mapToObj(SonarNumbers::real),
            DoubleStream.of(sent, received, sentBytes, receivedBytes)
                .mapToObj(
                    count -> SonarNumbers.whole(Double.isNaN(count) ? UNKNOWN : (long) count)))
        .collect(Collectors.joining(",", process + ",", "\n"));
  }

  /** SimGrid gives no sizes of collectives, which must not hide those of the messages. */
  private static double bytes(Volume messages, Volume collectives) {
    return messages.bytes() == UNKNOWN
        ? Double.NaN
        : (double) (messages.bytes() + Math.max(0, collectives.bytes()));
  }
}
