package io.echogram.analysis.measure.rank;

import static io.echogram.analysis.measure.Cells.Fold.MAX;
import static io.echogram.analysis.measure.Cells.Fold.MIN;
import static io.echogram.analysis.measure.Cells.Fold.SUM;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.CollectiveRow;
import io.echogram.schemas.rows.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The time from each send, receive or collective of a rank to its next, as a histogram. */
public final class Gaps extends Measure {
  public static final Gaps MEASURE = new Gaps();

  public static final int RANK = 0;
  public static final int BIN = 1;
  public static final int COUNT = 2;
  public static final int TOTAL = 3;
  public static final int LEAST = 4;
  public static final int MOST = 5;

  /** Where the bins begin: 0, 1, 2, 5, 10, 20 ns and so on. Stored cells refer to them. */
  private static final long[] EDGES =
      Stream.of(
              LongStream.of(0),
              LongStream.iterate(1, decade -> decade * 10)
                  .limit(19)
                  .flatMap(decade -> LongStream.of(decade, 2 * decade, 5 * decade)),
              LongStream.of(Long.MAX_VALUE))
          .flatMapToLong(edges -> edges)
          .toArray();

  /** The bin of the least gap with so many bits. At most one edge lies among those gaps. */
  private static final int[] BIN_BY_BITS =
      IntStream.range(0, Long.SIZE)
          .map(bits -> Arrays.binarySearch(EDGES, bits == 0 ? 0 : 1L << (bits - 1)))
          .map(found -> found >= 0 ? found : -found - 2)
          .toArray();

  private Gaps() {
    super(
        49,
        Set.of(Fact.MESSAGES, Fact.UNMATCHED, Fact.COLLECTIVES),
        List.of(Key.RANK, Key.OTHER),
        List.of(SUM, SUM, MIN, MAX));
  }

  /** The shortest gap of a bin. */
  public static long edge(long bin) {
    return EDGES[(int) bin];
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    if (fact == Fact.COLLECTIVES) {
      for (CollectiveRow call = new CollectiveRow(rows); call.next(); ) {
        add(call.rank(), call.start(), call.gap(), scope, cells);
      }
    } else {
      for (MessageRow message = new MessageRow(rows); message.next(); ) {
        add(message.sender(), message.sent(), message.sendGap(), scope, cells);
        add(message.receiver(), message.received(), message.receiveGap(), scope, cells);
      }
    }
  }

  private static void add(int rank, long time, long gap, Scope scope, Cells cells) {
    if (gap >= 0 && scope.contains(time)) {
      int bin = BIN_BY_BITS[Long.SIZE - Long.numberOfLeadingZeros(gap)];
      int cell = cells.at(rank, gap < EDGES[bin + 1] ? bin : bin + 1);
      cells.add(cell, COUNT, 1);
      cells.add(cell, TOTAL, gap);
      cells.min(cell, LEAST, gap);
      cells.max(cell, MOST, gap);
    }
  }
}
