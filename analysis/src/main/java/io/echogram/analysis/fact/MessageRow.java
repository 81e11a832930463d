package io.echogram.analysis.fact;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.IdKind;
import io.echogram.schemas.rows.Layout.End;
import io.echogram.schemas.rows.RowOrder;
import io.echogram.schemas.rows.RowView;
import io.echogram.schemas.rows.Rows;

/** A stored message. What the trace does not tell is UNKNOWN, or NONE for an id. */
public final class MessageRow extends RowView<MessageRow> {
  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(IdKind.CONTAINER, Message.SENDER, Message.RECEIVER)
          .with(IdKind.SITE, Message.SEND_SITE, Message.RECEIVE_SITE)
          .with(IdKind.GROUP, Message.COMMUNICATOR)
          .with(IdKind.LINK_LABEL, Message.LABEL)
          .with(IdKind.TEXT, Message.EXCUSE, Message.SEND_TYPE, Message.RECEIVE_TYPE);

  /** Ties are broken by what the trace says, so the order of storing does not show. */
  public static final RowOrder<MessageRow> BY_RECEIVE =
      new RowOrder<>(
          MessageRow::new,
          Message.RECEIVED,
          Message.RECEIVER,
          Message.SENDER,
          Message.SENT,
          Message.TAG,
          Message.BYTES,
          Message.FLAGS,
          Message.COMMUNICATOR,
          Message.LABEL);

  /** Sends without a partner thus come first, in the order sent. */
  public static final RowOrder<MessageRow> BY_RECEIVE_AND_SEND =
      new RowOrder<>(
          MessageRow::new,
          Message.RECEIVED,
          Message.SENT,
          Message.SENDER,
          Message.RECEIVER,
          Message.TAG,
          Message.BYTES,
          Message.LINE);

  public MessageRow(Rows rows) {
    super(rows, Message.WIDTH);
  }

  public int sender() {
    return (int) get(Message.SENDER);
  }

  public int receiver() {
    return (int) get(Message.RECEIVER);
  }

  public long sent() {
    return get(Message.SENT);
  }

  public long received() {
    return get(Message.RECEIVED);
  }

  public long tag() {
    return get(Message.TAG);
  }

  /** The send's size, or else the receive's. */
  public long bytes() {
    return get(Message.BYTES);
  }

  /** The line of the receive, or of an unmatched send; 0 in a binary trace. */
  public long line() {
    return get(Message.LINE);
  }

  /** When the send's and the receive's MPI calls were entered, and the receive was posted. */
  public long sendEntry() {
    return get(Message.SEND_ENTRY);
  }

  public long receiveEntry() {
    return get(Message.RECEIVE_ENTRY);
  }

  public long posted() {
    return get(Message.POSTED);
  }

  /** The time since each rank's previous send, receive or collective. */
  public long sendGap() {
    return get(Message.SEND_GAP);
  }

  public long receiveGap() {
    return get(Message.RECEIVE_GAP);
  }

  public int sendSite() {
    return (int) get(Message.SEND_SITE);
  }

  public int receiveSite() {
    return (int) get(Message.RECEIVE_SITE);
  }

  public int communicator() {
    return (int) get(Message.COMMUNICATOR);
  }

  /** Those of {@link End}, from both ends. */
  public long flags() {
    return get(Message.FLAGS);
  }

  /** The receive's size minus the send's, where both are known; else 0. */
  public long sizeDifference() {
    return get(Message.SIZE_DIFFERENCE);
  }

  public int label() {
    return (int) get(Message.LABEL);
  }

  /** The text that blames the recorder, should this be an end without a partner. */
  public int excuse() {
    return (int) get(Message.EXCUSE);
  }

  /** See {@link EndFlags}. */
  public long sendFlags() {
    return get(Message.SEND_FLAGS);
  }

  public long receiveFlags() {
    return get(Message.RECEIVE_FLAGS);
  }

  /** See {@link Message#SEND_NUMBER}. */
  public long sendNumber() {
    return get(Message.SEND_NUMBER);
  }

  /** The text of a type signature, or NONE. */
  public int sendType() {
    return (int) get(Message.SEND_TYPE);
  }

  public int receiveType() {
    return (int) get(Message.RECEIVE_TYPE);
  }

  /** UNKNOWN if release 0.1.0 recorded the call. */
  public long sendCallers() {
    return get(Message.SEND_CALLERS);
  }

  public long receiveCallers() {
    return get(Message.RECEIVE_CALLERS);
  }

  public boolean isCollective() {
    return (flags() & End.COLLECTIVE) != 0;
  }

  /** A send whose call can wait for the receiver. */
  public boolean isBlocking() {
    return (flags() & End.BLOCKING) != 0;
  }

  /** The bits of {@link io.echogram.schemas.Repair}. */
  public long repairs() {
    return flags() >> End.REPAIRS_SHIFT;
  }

  /** Whether an end without a partner is a send. */
  public boolean isSend() {
    return received() == UNKNOWN;
  }

  /** The time by which a message or a lone end falls in a range or a window. */
  public long time() {
    return isSend() ? sent() : received();
  }

  public void setReceived(long time) {
    set(Message.RECEIVED, time);
  }

  public void setPosted(long time) {
    set(Message.POSTED, time);
  }
}
