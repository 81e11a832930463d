package io.echogram.analysis.measure.network;

import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/** What each link had in transfer in a range of time: the sum of its {@link Flows}. */
public final class PairLoad extends Measure {
  public static final PairLoad MEASURE = new PairLoad();

  public static final int SENDER = 0;
  public static final int RECEIVER = 1;
  public static final int MESSAGES = 2;
  public static final int UNSIZED = 3;
  public static final int BYTES = 4;

  /** The bytes and the time of the transfers whose start and end the trace shows. */
  public static final int TIMED_BYTES = 5;

  public static final int TIMED_NANOS = 6;

  private PairLoad() {
    super(
        65,
        Set.of(Fact.MESSAGES),
        List.of(Key.SENDER, Key.RECEIVER),
        List.of(SUM, SUM, SUM, SUM, SUM));
  }

  @Override
  public TraitKind neededTrait() {
    return TraitKind.HOST;
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (MessageRow message = new MessageRow(rows); message.next(); ) {
      long start = Transit.start(message);
      long end = message.received();
      long size = message.bytes();
      if (!scope.contains(end) && scope.overlap(start, end) == 0) {
        continue;
      }
      long bytes =
          Transit.movedBefore(scope.to(), start, end, size)
              - Transit.movedBefore(scope.from(), start, end, size);
      int cell = cells.at(message.sender(), message.receiver());
      cells.add(cell, BYTES, bytes);
      if (scope.contains(end)) {
        cells.add(cell, MESSAGES, 1);
        cells.add(cell, UNSIZED, size == UNKNOWN ? 1 : 0);
      }
      if (size != UNKNOWN && Transit.isTimed(message)) {
        cells.add(cell, TIMED_BYTES, bytes);
        cells.add(cell, TIMED_NANOS, scope.overlap(start, end));
      }
    }
  }
}
