package io.echogram.analysis.measure.rank;

import static io.echogram.analysis.measure.Cells.Fold.SUM;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.CollectiveRow;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Each rank's collective calls, by communicator, operation and the bytes that it contributes. */
public final class CollectiveCalls extends Measure {
  public static final CollectiveCalls MEASURE = new CollectiveCalls();

  public static final int RANK = 0;
  public static final int SENT_SIZE = 1;
  public static final int COMMUNICATOR = 2;
  public static final int OPERATION = 3;
  public static final int CALLS = 4;

  /** The first column of a {@link Volume}, which counts the calls. */
  public static final int RECEIVED = CALLS;

  public static final int TIME = RECEIVED + Volume.WIDTH;

  private CollectiveCalls() {
    super(
        52,
        Set.of(Fact.COLLECTIVES),
        List.of(Key.RANK, Key.OTHER, Key.GROUP, Key.TEXT),
        Stream.concat(Volume.folds(1).stream(), Stream.of(SUM)).toList());
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (CollectiveRow call = new CollectiveRow(rows); call.next(); ) {
      long start = call.start();
      if (scope.contains(start)) {
        int cell = cells.at(call.rank(), call.sentBytes(), call.communicator(), call.operation());
        Volume.add(cells, cell, RECEIVED, 1, call.receivedBytes());
        cells.add(cell, TIME, call.end() - start);
      }
    }
  }
}
