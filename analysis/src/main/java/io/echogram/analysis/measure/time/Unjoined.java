package io.echogram.analysis.measure.time;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Meeting;
import io.echogram.analysis.fact.MeetingRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Cells.Fold;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;

/** The collective calls whose wait is not known, by rank, kind of {@link Meeting} and operation. */
public final class Unjoined extends Measure {
  public static final Unjoined MEASURE = new Unjoined();

  public static final int RANK = 0;
  public static final int KIND = 1;
  public static final int OPERATION = 2;
  public static final int COMMUNICATOR = 3;
  public static final int CALLS = 4;
  public static final int TIME = 5;

  private Unjoined() {
    super(
        86,
        Set.of(Fact.MEETINGS),
        List.of(Key.RANK, Key.OTHER, Key.TEXT, Key.GROUP),
        List.of(Fold.SUM, Fold.SUM));
  }

  @Override
  public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    for (MeetingRow meeting = new MeetingRow(rows); meeting.next(); ) {
      if (meeting.kind() != Meeting.MET && scope.contains(meeting.start())) {
        int cell =
            cells.at(meeting.rank(), meeting.kind(), meeting.operation(), meeting.communicator());
        cells.add(cell, CALLS, 1);
        cells.add(cell, TIME, meeting.end() - meeting.start());
      }
    }
  }
}
