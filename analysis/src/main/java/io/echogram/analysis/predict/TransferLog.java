package io.echogram.analysis.predict;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.replay.QuickestTransfers;
import io.echogram.analysis.replay.ReplayEvent;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * When the data of each transfer was under way in the recording. From that follows how long each
 * would have taken alone, had they all shared one link: two that overlap for 4 ms each had the link
 * for 2 ms. Times are nanoseconds.
 */
final class TransferLog {
  /**
   * @param time as long as the replay takes it to last, of which {@code latency} is before it flows
   * @param onLink its share of the time until the call that completed it returned
   * @param measured whether any call had to wait for a transfer of such a size
   */
  record Transfer(long bytes, long time, long latency, double onLink, boolean measured) {}

  private static final int MOST_TRANSFERS = 1 << 20;

  private static final int FLOWS_FROM = 2;
  private static final int COMPLETED = 3;
  private static final int TIME = 4;
  private static final int LATENCY = 5;
  private static final int BYTES = 6;

  private final NetworkModel network;
  private final Cells transfers = new Cells(2, Collections.nCopies(5, Cells.Fold.SUM));
  private final boolean[] measured = new boolean[Long.SIZE + 1];
  private long[] times = {};

  /** At each of the times, how long a transfer that is always under way has had the link. */
  private double[] shares = {};

  TransferLog(NetworkModel network) {
    this.network = network;
  }

  /**
   * Of two calls that complete one transfer, the first to return counts.
   *
   * @param observed whether the call was waiting for this transfer, so that its time is exact
   */
  void add(ReplayEvent completion, long start, long time, long completed, boolean observed) {
    if (!NetworkModel.canCompete(completion)
        || isFull()
        || (completion.kind == ReplayEvent.Kind.LEFT
            && completion.participant().call.kind() == MpiCall.Kind.NONBLOCKING_COLLECTIVE)) {
      return;
    }
    boolean collective = completion.kind == ReplayEvent.Kind.LEFT;
    ReplayEvent owner = collective ? completion.participant().join : completion.message().send();
    long bytes = collective ? completion.participant().bytes : completion.message().bytes();
    boolean oneMessage = !collective || completion.participant().hasLargeBlocks();
    bytes = oneMessage ? bytes : Values.UNKNOWN;
    long latency =
        !oneMessage ? 0 : Math.min(time, Math.round(network.latency(bytes, Change.NONE)));
    measured[QuickestTransfers.sizeClass(bytes)] |= observed || collective;
    int known = transfers.size();
    int cell = transfers.at(owner.rank, owner.ordinal);
    if (cell == known || completed < transfers.get(cell, COMPLETED)) {
      transfers.set(cell, FLOWS_FROM, start + latency);
      transfers.set(cell, COMPLETED, Math.max(completed, start + latency));
      transfers.set(cell, TIME, time);
      transfers.set(cell, LATENCY, latency);
      transfers.set(cell, BYTES, bytes);
    }
  }

  /** Whether it has had to leave transfers out. */
  boolean isFull() {
    return transfers.size() == MOST_TRANSFERS;
  }

  /** No way of sharing can make a run longer or shorter by more than this. */
  double flowing() {
    return IntStream.range(0, transfers.size())
        .mapToDouble(cell -> (double) (transfers.get(cell, TIME) - transfers.get(cell, LATENCY)))
        .sum();
  }

  /** That of a send or a collective call; null if it cannot compete. */
  @Nullable Transfer of(ReplayEvent owner) {
    int cell = transfers.find(owner.rank, owner.ordinal, 0, 0);
    return cell < 0
        ? null
        : new Transfer(
            transfers.get(cell, BYTES),
            transfers.get(cell, TIME),
            transfers.get(cell, LATENCY),
            onLink(cell),
            measured[QuickestTransfers.sizeClass(transfers.get(cell, BYTES))]);
  }

  /**
   * How many times the bandwidth of the quickest message one shared link would have had. It is
   * above 1 if no message was ever alone.
   */
  double hiddenBandwidth() {
    return Math.max(
        1,
        IntStream.range(0, transfers.size())
            .filter(cell -> transfers.get(cell, BYTES) > 0 && onLink(cell) > 0)
            .mapToDouble(
                cell ->
                    network.flowing(transfers.get(cell, BYTES))
                        / Math.min(
                            onLink(cell),
                            (double)
                                Math.max(
                                    1, transfers.get(cell, TIME) - transfers.get(cell, LATENCY))))
            .min()
            .orElse(1));
  }

  private double onLink(int cell) {
    if (times.length == 0) {
      divideTheLink();
    }
    return shares[Arrays.binarySearch(times, transfers.get(cell, COMPLETED))]
        - shares[Arrays.binarySearch(times, transfers.get(cell, FLOWS_FROM))];
  }

  private void divideTheLink() {
    long[] starts = sorted(FLOWS_FROM);
    long[] ends = sorted(COMPLETED);
    times = new long[2 * starts.length];
    shares = new double[times.length];
    for (int started = 0, ended = 0, at = 0; at < times.length; at++) {
      int underWay = started - ended;
      times[at] =
          started < starts.length && starts[started] <= ends[ended]
              ? starts[started++]
              : ends[ended++];
      shares[at] =
          at == 0
              ? 0
              : shares[at - 1]
                  + (underWay == 0 ? 0 : (double) (times[at] - times[at - 1]) / underWay);
    }
  }

  private long[] sorted(int column) {
    return IntStream.range(0, transfers.size())
        .mapToLong(cell -> transfers.get(cell, column))
        .sorted()
        .toArray();
  }
}
