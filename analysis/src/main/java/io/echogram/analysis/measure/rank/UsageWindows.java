package io.echogram.analysis.measure.rank;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.ReadingRow;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/** The variables of {@link io.echogram.schemas.Usage}, by window and rank. */
public final class UsageWindows extends Measure {
  public static final UsageWindows MEASURE = new UsageWindows();

  public static final int WINDOW = 0;
  public static final int RANK = 1;
  public static final int VARIABLE = 2;

  /** Of a counter of seconds, in nanoseconds. It is spread evenly between two readings. */
  public static final int RISE = 3;

  /** Of a level; UNKNOWN for a counter. */
  public static final int PEAK = 4;

  private UsageWindows() {
    super(
        63,
        Set.of(Fact.READINGS),
        List.of(Key.ROUND_WINDOW, Key.RANK, Key.VARIABLE),
        List.of(Cells.Fold.SUM, Cells.Fold.MAX));
  }

  @Override
  public TraitKind neededTrait() {
    return TraitKind.NODE;
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (ReadingRow reading = new ReadingRow(rows); reading.next(); ) {
      // A counter's first reading has no span: it tells of the time before the recording.
      long end = reading.isCounter() ? reading.end() : Math.max(reading.end(), reading.start() + 1);
      if (scope.overlap(reading.start(), end) == 0) {
        continue;
      }
      for (long window = scope.firstWindow(reading.start());
          window <= scope.lastWindow(end);
          window++) {
        int cell = cells.at(window, reading.container(), reading.variable());
        if (reading.isCounter()) {
          cells.add(
              cell,
              RISE,
              risen(reading, scope.endOf(window)) - risen(reading, scope.startOf(window)));
        } else {
          cells.max(cell, PEAK, Math.round(reading.value()));
        }
      }
    }
  }

  /** Differences of this add up to the same, whatever the width. */
  private static long risen(ReadingRow reading, long time) {
    double part = (double) (time - reading.start()) / (double) (reading.end() - reading.start());
    return Math.round(1e9 * reading.value() * Math.max(0, Math.min(1, part)));
  }
}
