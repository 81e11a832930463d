package io.echogram.analysis.fact;

import io.echogram.schemas.rows.Layout;

/**
 * The kinds of rows that the stores keep one by one, so that any time range can be measured again.
 * The position in this list is the stored shelf number: only append.
 */
public enum Fact {
  MESSAGES(Message.WIDTH, Message.SENT, Message.RECEIVED),
  /** Rows of {@link Message} with one side UNKNOWN. */
  UNMATCHED(Message.WIDTH, Message.SENT, Message.RECEIVED),
  WAITS(Wait.WIDTH, Wait.START, Wait.END),
  CALLS(Layout.Call.WIDTH, Layout.Call.START, Layout.Call.END),
  COLLECTIVES(Layout.Collective.WIDTH, Layout.Collective.START, Layout.Collective.END),
  TRANSFERS(Layout.Transfer.WIDTH, Layout.Transfer.TIME, Layout.Transfer.TIME),
  SAMPLES(Layout.Sample.WIDTH, Layout.Sample.START, Layout.Sample.END),
  MARKS(Layout.Mark.WIDTH, Layout.Mark.TIME, Layout.Mark.TIME),
  ROUTES(Layout.Route.WIDTH, -1, -1),
  MEETINGS(Meeting.WIDTH, Meeting.START, Meeting.END);

  private final int width;
  private final int startColumn;
  private final int endColumn;

  Fact(int width, int startColumn, int endColumn) {
    this.width = width;
    this.startColumn = startColumn;
    this.endColumn = endColumn;
  }

  public int width() {
    return width;
  }

  /** The column of a row's first time, or -1 if it has none. */
  public int startColumn() {
    return startColumn;
  }

  public int endColumn() {
    return endColumn;
  }
}
