package io.echogram.analysis.fact;

import io.echogram.schemas.rows.Layout;

/** The columns of a stored message. What the trace does not tell is UNKNOWN, or NONE for an id. */
public final class Message {
  public static final int SENDER = 0;
  public static final int RECEIVER = 1;
  public static final int SENT = 2;
  public static final int RECEIVED = 3;
  public static final int TAG = 4;

  /** The send's size, or else the receive's. */
  public static final int BYTES = 5;

  /** The line of the receive, or of an unmatched send; 0 in a binary trace. */
  public static final int LINE = 6;

  /** When the send's and the receive's MPI calls were entered, and the receive was posted. */
  public static final int SEND_ENTRY = 7;

  public static final int RECEIVE_ENTRY = 8;
  public static final int POSTED = 9;

  /** The time since each rank's previous send, receive or collective. */
  public static final int SEND_GAP = 10;

  public static final int RECEIVE_GAP = 11;
  public static final int SEND_SITE = 12;
  public static final int RECEIVE_SITE = 13;
  public static final int COMMUNICATOR = 14;

  /** Those of {@link Layout.End}, from both ends. */
  public static final int FLAGS = 15;

  /** The receive's size minus the send's, where both are known; else 0. */
  public static final int SIZE_DIFFERENCE = 16;

  public static final int LABEL = 17;

  /** The text that blames the recorder, should this be an end without a partner. */
  public static final int EXCUSE = 18;

  /** Each end's {@link io.echogram.schemas.rows.EndFlags}. */
  public static final int SEND_FLAGS = 19;

  public static final int RECEIVE_FLAGS = 20;

  /** That of the row of {@link Fact#COMPLETIONS} that says where its send was completed; else 0. */
  public static final int SEND_NUMBER = 21;

  /** The texts of the two type signatures. */
  public static final int SEND_TYPE = 22;

  public static final int RECEIVE_TYPE = 23;

  /** See {@link io.echogram.schemas.Callers}. */
  public static final int SEND_CALLERS = 24;

  public static final int RECEIVE_CALLERS = 25;

  public static final int WIDTH = 26;

  private Message() {}
}
