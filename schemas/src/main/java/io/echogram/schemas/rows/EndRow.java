package io.echogram.schemas.rows;

import io.echogram.schemas.rows.Layout.End;

/** One end of a message, or news of the call that it was made in. Partitioned by receiver. */
public final class EndRow extends RowView<EndRow> {
  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(IdKind.CONTAINER, End.SENDER, End.RECEIVER)
          .with(IdKind.SITE, End.SITE)
          .with(IdKind.LINK_LABEL, End.LABEL)
          .with(IdKind.TEXT, End.EXCUSE, End.TYPE)
          .withUnless(IdKind.GROUP, End.CONTEXT, End.FLAGS, End.KEYED | End.IDENTIFIED);

  public EndRow(Rows rows) {
    super(rows, End.WIDTH);
  }

  public int kind() {
    return (int) get(End.KIND);
  }

  public int sender() {
    return (int) get(End.SENDER);
  }

  public int receiver() {
    return (int) get(End.RECEIVER);
  }

  public long time() {
    return get(End.TIME);
  }

  public long tag() {
    return get(End.TAG);
  }

  public long line() {
    return get(End.LINE);
  }

  public long gap() {
    return get(End.GAP);
  }

  public long bytes() {
    return get(End.BYTES);
  }

  public int site() {
    return (int) get(End.SITE);
  }

  /** For a receive, when it was posted; for a blocking send, when its call returned. */
  public long ready() {
    return get(End.READY);
  }

  /** Numbers the calls that receive, and below 0 the sends that can wait; else 0. */
  public long call() {
    return get(End.CALL);
  }

  /** The communicator, or the key of a keyed end. */
  public long context() {
    return get(End.CONTEXT);
  }

  public long flags() {
    return get(End.FLAGS);
  }

  public int label() {
    return (int) get(End.LABEL);
  }

  public int excuse() {
    return (int) get(End.EXCUSE);
  }
}
