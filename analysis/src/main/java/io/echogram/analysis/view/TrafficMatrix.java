package io.echogram.analysis.view;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.measure.message.UnmatchedTotals;
import io.echogram.analysis.measure.time.WaitTotals;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.schemas.rows.Rows;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The traffic and the waits between groups of ranks. */
public final class TrafficMatrix {
  /** From one group to another. Times are nanoseconds. */
  public record Cell(
      int senders,
      int receivers,
      long messages,
      long bytes,
      long meanLatency,
      long waiting,
      long unmatchedSends,
      long unmatchedBytes) {}

  private final Axis senders;
  private final Axis receivers;
  private final int columns;
  private final long[] messages;
  private final long[] unsized;
  private final long[] bytes;
  private final long[] waited;
  private final double[] latency;
  private final long[] lone;
  private final long[] loneBytes;
  private final BitSet doubted = new BitSet();

  private TrafficMatrix(Axis senders, Axis receivers) {
    this.senders = senders;
    this.receivers = receivers;
    columns = receivers.groups();
    int cells = senders.groups() * columns;
    messages = new long[cells];
    unsized = new long[cells];
    bytes = new long[cells];
    waited = new long[cells];
    latency = new double[cells];
    lone = new long[cells];
    loneBytes = new long[cells];
    Arrays.fill(loneBytes, UNKNOWN);
  }

  /** Shows the cells that are not empty, row after row. */
  public static void forEach(RunView run, Query query, Consumer<Cell> visitor) {
    TrafficMatrix grid =
        new TrafficMatrix(
            Axis.ofRanks(run.catalog(), query, "senders"),
            Axis.ofRanks(run.catalog(), query, "receivers"));
    run.unmerged(Latencies.BY_LINK, query.rangeOnly(), grid::addTraffic);
    run.unmerged(WaitTotals.MEASURE, query.rangeOnly(), grid::addWaits);
    run.unmerged(UnmatchedTotals.MEASURE, query.rangeOnly(), grid::addLoneSends);
    UnknownWaits.of(run).all().stream()
        .filter(doubt -> doubt.family() == UnknownWaits.Family.MESSAGES)
        .forEach(doubt -> grid.doubt(doubt.rank()));
    IntStream.range(0, grid.messages.length)
        .filter(cell -> grid.messages[cell] > 0 || grid.waited[cell] > 0 || grid.lone[cell] > 0)
        .mapToObj(grid::get)
        .forEach(visitor);
  }

  private Cell get(int cell) {
    return new Cell(
        cell / columns,
        cell % columns,
        messages[cell],
        unsized[cell] == messages[cell] ? UNKNOWN : bytes[cell],
        messages[cell] == 0 ? UNKNOWN : Math.round(latency[cell] / messages[cell]),
        doubted.get(cell % columns) || (messages[cell] == 0 && waited[cell] == 0)
            ? UNKNOWN
            : waited[cell],
        lone[cell],
        lone[cell] == 0 ? 0 : loneBytes[cell]);
  }

  private void addTraffic(Rows links, int row) {
    int cell = cell(links.get(row, 0), links.get(row, 1));
    if (cell != Axis.OUTSIDE) {
      long count = Latencies.get(links, row, Latencies.MESSAGES);
      messages[cell] += count;
      unsized[cell] += Latencies.get(links, row, Latencies.UNSIZED);
      bytes[cell] += Latencies.get(links, row, Latencies.BYTES);
      latency[cell] += Latencies.latency(links, row);
    }
  }

  private void addLoneSends(Rows ends, int row) {
    int cell = cell(ends.get(row, UnmatchedTotals.SENDER), ends.get(row, UnmatchedTotals.RECEIVER));
    if (cell != Axis.OUTSIDE && ends.get(row, UnmatchedTotals.SENDS) == 1) {
      lone[cell] += ends.get(row, UnmatchedTotals.ENDS);
      if (ends.get(row, UnmatchedTotals.UNSIZED) < ends.get(row, UnmatchedTotals.ENDS)) {
        loneBytes[cell] = Math.max(0, loneBytes[cell]) + ends.get(row, UnmatchedTotals.BYTES);
      }
    }
  }

  private void doubt(int receiver) {
    if (receivers.ofRank(receiver) != Axis.OUTSIDE) {
      doubted.set(receivers.ofRank(receiver));
    }
  }

  private void addWaits(Rows waits, int row) {
    long kind = waits.get(row, WaitTotals.KIND);
    long rank = waits.get(row, WaitTotals.RANK);
    long cause = waits.get(row, WaitTotals.CAUSE);
    int cell = kind == Wait.LATE_SENDER ? cell(cause, rank) : cell(rank, cause);
    if (cell != Axis.OUTSIDE && !Wait.isInCollective(kind)) {
      waited[cell] += waits.get(row, WaitTotals.TIME);
    }
  }

  private int cell(long sender, long receiver) {
    int row = senders.ofRank(sender);
    int column = receivers.ofRank(receiver);
    return row == Axis.OUTSIDE || column == Axis.OUTSIDE ? Axis.OUTSIDE : row * columns + column;
  }
}
