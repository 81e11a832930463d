package io.echogram.analysis.match;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Message;
import io.echogram.schemas.rows.Layout.End;
import io.echogram.schemas.rows.Rows;

/** Makes the row of a message from the rows of its ends. */
public final class Pairing {
  private static final int[] SEND_TIMES = {Message.SENT, Message.SEND_ENTRY, Message.SEND_GAP};
  private static final int[] RECEIVE_TIMES = {
    Message.RECEIVED, Message.RECEIVE_ENTRY, Message.RECEIVE_GAP, Message.POSTED
  };

  private Pairing() {}

  /** Waiting ends, as rows of the unmatched. */
  public static Rows alone(Rows ends) {
    Rows unmatched = new Rows(Message.WIDTH, ends.size());
    for (int end = 0; end < ends.size(); end++) {
      alone(ends, end, unmatched);
    }
    return unmatched;
  }

  /** Joins an end with itself, and then blanks the side that it lacks. */
  static void alone(Rows ends, int end, Rows into) {
    boolean send = Matcher.kind(ends.get(end, End.KIND)) == End.SEND;
    int row = join(ends.array(), end * End.WIDTH, end * End.WIDTH, into);
    for (int column : send ? RECEIVE_TIMES : SEND_TIMES) {
      into.set(row, column, UNKNOWN);
    }
    into.set(row, send ? Message.RECEIVE_SITE : Message.SEND_SITE, NONE);
    into.set(row, Message.EXCUSE, ends.get(end, End.EXCUSE));
  }

  /** Joins the ends that begin at two offsets of an array. */
  static int join(long[] ends, int send, int receive, Rows into) {
    int row = into.add();
    long[] out = into.array();
    int at = row * Message.WIDTH;
    long sentBytes = ends[send + End.BYTES];
    long receivedBytes = ends[receive + End.BYTES];
    long flags =
        (ends[send + End.FLAGS] | ends[receive + End.FLAGS]) & ((1L << End.SKIP_SHIFT) - 1);
    out[at + Message.SENDER] = ends[send + End.SENDER];
    out[at + Message.RECEIVER] = ends[receive + End.RECEIVER];
    out[at + Message.SENT] = ends[send + End.TIME];
    out[at + Message.RECEIVED] = ends[receive + End.TIME];
    out[at + Message.TAG] = ends[send + End.TAG];
    out[at + Message.BYTES] = sentBytes == UNKNOWN ? receivedBytes : sentBytes;
    out[at + Message.LINE] = ends[receive + End.LINE];
    out[at + Message.SEND_ENTRY] = ends[send + End.CALL_ENTRY];
    out[at + Message.RECEIVE_ENTRY] = ends[receive + End.CALL_ENTRY];
    out[at + Message.POSTED] = ends[receive + End.READY];
    out[at + Message.SEND_GAP] = ends[send + End.GAP];
    out[at + Message.RECEIVE_GAP] = ends[receive + End.GAP];
    out[at + Message.SEND_SITE] = ends[send + End.SITE];
    out[at + Message.RECEIVE_SITE] = ends[receive + End.SITE];
    out[at + Message.COMMUNICATOR] =
        (flags & (End.KEYED | End.IDENTIFIED)) != 0 ? NONE : ends[send + End.CONTEXT];
    out[at + Message.FLAGS] = flags;
    out[at + Message.SIZE_DIFFERENCE] =
        sentBytes == UNKNOWN || receivedBytes == UNKNOWN ? 0 : receivedBytes - sentBytes;
    out[at + Message.LABEL] = ends[send + End.LABEL];
    out[at + Message.EXCUSE] = NONE;
    out[at + Message.SEND_FLAGS] = ends[send + End.END_FLAGS];
    out[at + Message.RECEIVE_FLAGS] = ends[receive + End.END_FLAGS];
    out[at + Message.SEND_NUMBER] = (flags & End.BLOCKING) != 0 ? 0 : ends[send + End.CALL];
    out[at + Message.SEND_CALLERS] = ends[send + End.CALLERS];
    out[at + Message.RECEIVE_CALLERS] = ends[receive + End.CALLERS];
    out[at + Message.SEND_TYPE] = ends[send + End.TYPE];
    out[at + Message.RECEIVE_TYPE] = ends[receive + End.TYPE];
    return row;
  }
}
