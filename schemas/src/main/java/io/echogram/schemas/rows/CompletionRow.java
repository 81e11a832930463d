package io.echogram.schemas.rows;

import io.echogram.schemas.Values;
import org.jspecify.annotations.Nullable;

/** The call in which a send was completed. */
public final class CompletionRow extends RowView<CompletionRow> {
  public static final IdColumns IDS =
      CompletingCall.ids(IdColumns.EMPTY, Layout.Completion.COMPLETING)
          .with(IdKind.CONTAINER, Layout.Completion.RANK);

  public CompletionRow(Rows rows) {
    super(rows, Layout.Completion.WIDTH);
  }

  public int rank() {
    return (int) get(Layout.Completion.RANK);
  }

  /** That of the send. */
  public long number() {
    return get(Layout.Completion.NUMBER);
  }

  /** Null for a send that nobody waited for. */
  public @Nullable CompletingCall completing() {
    return CompletingCall.read(rows(), row(), Layout.Completion.COMPLETING);
  }

  /** Whether it is that of a send, and has a {@link #completing}. */
  public boolean isOfSendInCall() {
    return number() < 0
        && get(Layout.Completion.COMPLETING + CompletingCall.START) != Values.UNKNOWN;
  }
}
