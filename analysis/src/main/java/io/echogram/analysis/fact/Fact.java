package io.echogram.analysis.fact;

import io.echogram.schemas.rows.AccessRow;
import io.echogram.schemas.rows.ArgumentRow;
import io.echogram.schemas.rows.AwaitRow;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.CollectiveRow;
import io.echogram.schemas.rows.CompletingCall;
import io.echogram.schemas.rows.CompletionRow;
import io.echogram.schemas.rows.FaultRow;
import io.echogram.schemas.rows.GrowthRow;
import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.MarkRow;
import io.echogram.schemas.rows.PauseRow;
import io.echogram.schemas.rows.ReadingRow;
import io.echogram.schemas.rows.RouteRow;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.SampleRow;
import io.echogram.schemas.rows.SlowdownRow;
import io.echogram.schemas.rows.StepRow;
import io.echogram.schemas.rows.TransferRow;
import io.echogram.schemas.rows.WindowRow;

/**
 * The kinds of rows that the stores keep one by one, so that any time range can be measured again.
 * The position in this list is the stored shelf number: only append.
 */
@SuppressWarnings("ImmutableEnumChecker") // IdColumns never change.
public enum Fact {
  MESSAGES(Message.WIDTH, MessageRow.IDS, Message.SENT, Message.RECEIVED),
  /** Rows of {@link Message} with one side UNKNOWN. */
  UNMATCHED(Message.WIDTH, MessageRow.IDS, Message.SENT, Message.RECEIVED),
  WAITS(Wait.WIDTH, WaitRow.IDS, Wait.START, Wait.END),
  CALLS(Layout.Call.WIDTH, CallRow.IDS, Layout.Call.START, Layout.Call.END),
  COLLECTIVES(
      Layout.Collective.WIDTH, CollectiveRow.IDS, Layout.Collective.START, Layout.Collective.END),
  TRANSFERS(Layout.Transfer.WIDTH, TransferRow.IDS, Layout.Transfer.TIME, Layout.Transfer.TIME),
  READINGS(Layout.Reading.WIDTH, ReadingRow.IDS, Layout.Reading.START, Layout.Reading.END),
  MARKS(Layout.Mark.WIDTH, MarkRow.IDS, Layout.Mark.TIME, Layout.Mark.TIME),
  ROUTES(Layout.Route.WIDTH, RouteRow.IDS, -1, -1),
  MEETINGS(
      CollectiveMatch.WIDTH, CollectiveMatchRow.IDS, CollectiveMatch.START, CollectiveMatch.END),
  /**
   * Waits of calls that may have waited for other things too. Queries add to WAITS what is left of
   * them.
   */
  RIVAL_WAITS(Wait.WIDTH, WaitRow.IDS, Wait.SINCE, Wait.END),
  /** Only ever provisional. */
  AWAITS(Layout.Await.WIDTH, AwaitRow.IDS, -1, -1),
  FAULTS(FaultRow.WIDTH, FaultRow.IDS, FaultRow.TIME, FaultRow.TIME),
  ARGUMENTS(ArgumentRow.WIDTH, ArgumentRow.IDS, ArgumentRow.TIME, ArgumentRow.TIME),
  /** Of the sends that are completed in a call other than a plain blocking send. */
  COMPLETIONS(
      Layout.Completion.WIDTH,
      CompletionRow.IDS,
      Layout.Completion.COMPLETING + CompletingCall.START,
      Layout.Completion.COMPLETING + CompletingCall.END),
  SAMPLES(SampleRow.WIDTH, SampleRow.IDS, SampleRow.TIME, SampleRow.TIME),
  ACCESSES(AccessRow.WIDTH, AccessRow.IDS, AccessRow.TIME, AccessRow.TIME),
  STEPS(StepRow.WIDTH, StepRow.IDS, StepRow.START, StepRow.END),
  // Incidents rest on these three, which are few and always read whole.
  PAUSES(PauseRow.WIDTH, PauseRow.IDS, -1, -1),
  SLOWDOWNS(SlowdownRow.WIDTH, SlowdownRow.IDS, -1, -1),
  GROWTHS(GrowthRow.WIDTH, GrowthRow.IDS, -1, -1),
  /** What checked ranks do on the windows of one-sided communication. */
  WINDOWS(WindowRow.WIDTH, WindowRow.IDS, WindowRow.TIME, WindowRow.TIME);

  private final int width;
  private final IdColumns ids;
  private final int startColumn;
  private final int endColumn;

  Fact(int width, IdColumns ids, int startColumn, int endColumn) {
    this.width = width;
    this.ids = ids;
    this.startColumn = startColumn;
    this.endColumn = endColumn;
  }

  public int width() {
    return width;
  }

  public IdColumns ids() {
    return ids;
  }

  /** The column of a row's first time, or -1 if it has none. */
  public int startColumn() {
    return startColumn;
  }

  /** Stored rows, with the columns that came after the release that stored them. */
  public Rows widen(Rows stored) {
    return ids.widen(stored, width);
  }

  public int endColumn() {
    return endColumn;
  }
}
