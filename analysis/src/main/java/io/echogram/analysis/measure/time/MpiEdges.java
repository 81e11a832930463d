package io.echogram.analysis.measure.time;

import static io.echogram.analysis.measure.Cells.Fold.SUM;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/**
 * Where each rank's MPI calls and waits begin and end, by window.
 *
 * <p>A long call would fill a cell in every window that it crosses. Its two edges take two at most:
 * an entry counts 1 and adds its time, an exit counts -1 and takes its time away. The time inside
 * calls from a to b is then {@code open * (b - a) + count * b - times}, with {@code open} calls
 * under way at a. The sums may wrap around, which that formula undoes.
 */
public final class MpiEdges extends Measure {
  public static final MpiEdges MEASURE = new MpiEdges();

  public static final int WINDOW = 0;
  public static final int RANK = 1;

  /** Each is the column of a count, and is followed by that of its times. */
  public static final int CALLS = 2;

  public static final int WAITS = 4;
  public static final int WIDTH = 6;

  private MpiEdges() {
    super(
        81,
        Set.of(Fact.CALLS, Fact.WAITS),
        List.of(Key.ROUND_WINDOW, Key.RANK),
        List.of(SUM, SUM, SUM, SUM));
  }

  /** Takes a span that a rank spent in an MPI call, or waiting. */
  public interface SpanVisitor {
    void accept(int rank, long start, long end);
  }

  /** Shows the calls or the waits that are measured here. */
  public static void spans(Fact fact, Rows rows, SpanVisitor visitor) {
    if (fact == Fact.WAITS) {
      for (WaitRow wait = new WaitRow(rows); wait.next(); ) {
        visitor.accept(wait.rank(), wait.start(), wait.end());
      }
      return;
    }
    for (CallRow call = new CallRow(rows); call.next(); ) {
      if (call.isMpi() && call.start() != call.end()) {
        visitor.accept(call.rank(), call.start(), call.end());
      }
    }
  }

  public static int column(Fact fact) {
    return fact == Fact.WAITS ? WAITS : CALLS;
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    int column = column(fact);
    spans(fact, rows, (rank, start, end) -> add(column, rank, start, end, scope, cells));
  }

  private static void add(int column, int rank, long start, long end, Scope scope, Cells cells) {
    if (scope.contains(start)) {
      long window = scope.window(start);
      int cell = cells.at(window, rank);
      if (end < scope.endOf(window)) {
        cells.add(cell, column + 1, start - end);
        return;
      }
      cells.add(cell, column, 1);
      cells.add(cell, column + 1, start);
    }
    if (scope.contains(end)) {
      int cell = cells.at(scope.window(end), rank);
      cells.add(cell, column, -1);
      cells.add(cell, column + 1, -end);
    }
  }
}
