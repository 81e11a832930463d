package io.echogram.analysis.check;

import static io.echogram.analysis.measure.Cells.Fold.SUM;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.message.LinkSums;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/**
 * The program's own messages, over a range of time. Adding up a million links one by one is slow,
 * so they first share a few counters, the fullest of which tells whether any link can stand out.
 */
final class OwnTraffic {
  /**
   * @param bytes UNKNOWN if no message has a size
   */
  record Link(int sender, int receiver, long messages, long bytes) {
    /** Links come in no order, so a tie goes to the one that the links table has first. */
    boolean beats(Link other, long lead) {
      return lead != 0
          ? lead > 0
          : sender != other.sender ? sender < other.sender : receiver < other.receiver;
    }
  }

  private static final int KEYS = Latencies.BY_LINK.keys().size();
  private static final int COUNTERS = 1 << 14;
  private static final long LINKS_AT_ONCE = 1_200_000;

  private final RunView run;
  private final Query range;
  private final long[] messages = new long[COUNTERS];
  private final long[] bytes = new long[COUNTERS];
  private final Cells received = new Cells(1, List.of(SUM));

  OwnTraffic(RunView run, Query range) {
    this.range = range;
    this.run = run;
    scan(
        (rows, row) -> {
          int counter = (int) (rows.get(row, 0) * 127 + rows.get(row, 1)) & (COUNTERS - 1);
          long count = Latencies.get(rows, row, Latencies.MESSAGES);
          messages[counter] += count;
          bytes[counter] += Latencies.get(rows, row, Latencies.BYTES);
          received.add(received.at(rows.get(row, 1)), 1, count);
        });
  }

  long messages() {
    return Arrays.stream(messages).sum();
  }

  long bytes() {
    return Arrays.stream(bytes).sum();
  }

  /** False only if no link has so many messages, and none so many bytes. */
  boolean mayHaveLinkWith(double leastMessages, double leastBytes) {
    return Arrays.stream(messages).anyMatch(count -> count >= leastMessages)
        || Arrays.stream(bytes).anyMatch(size -> size >= leastBytes);
  }

  /** Rows of a rank and the messages that it received. */
  Rows received() {
    return received.rows();
  }

  void forEachLink(Consumer<Link> visitor) {
    long ranks = run.catalog().count(TraitKind.RANK);
    long passes = 1 + Math.min(ranks * ranks, run.total(RunState::getMessages)) / LINKS_AT_ONCE;
    for (int pass = 0; pass < passes; pass++) {
      int share = pass;
      LinkSums.forEach(
          run,
          range,
          (rows, row) -> isOwn(rows, row) && rows.get(row, 0) % passes == share,
          (sender, receiver, count, size, latency) ->
              visitor.accept(new Link(sender, receiver, count, size)));
    }
  }

  private void scan(ObjIntConsumer<Rows> visitor) {
    run.unmerged(
        Latencies.BY_LINK,
        range,
        (rows, row) -> {
          if (isOwn(rows, row)) {
            visitor.accept(rows, row);
          }
        });
  }

  private static boolean isOwn(Rows cells, int cell) {
    return (cells.get(cell, KEYS - 1) & 1) == 0;
  }
}
