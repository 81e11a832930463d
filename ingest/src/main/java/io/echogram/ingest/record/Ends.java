package io.echogram.ingest.record;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.schemas.rows.Layout.End.BLOCKING;
import static io.echogram.schemas.rows.Layout.End.BYTES;
import static io.echogram.schemas.rows.Layout.End.CALL;
import static io.echogram.schemas.rows.Layout.End.CALL_ENTRY;
import static io.echogram.schemas.rows.Layout.End.CAUSAL;
import static io.echogram.schemas.rows.Layout.End.COLLECTIVE;
import static io.echogram.schemas.rows.Layout.End.CONTEXT;
import static io.echogram.schemas.rows.Layout.End.EXCUSE;
import static io.echogram.schemas.rows.Layout.End.FLAGS;
import static io.echogram.schemas.rows.Layout.End.GAP;
import static io.echogram.schemas.rows.Layout.End.KEYED;
import static io.echogram.schemas.rows.Layout.End.KIND;
import static io.echogram.schemas.rows.Layout.End.LABEL;
import static io.echogram.schemas.rows.Layout.End.LINE;
import static io.echogram.schemas.rows.Layout.End.READY;
import static io.echogram.schemas.rows.Layout.End.RECEIVE;
import static io.echogram.schemas.rows.Layout.End.RECEIVER;
import static io.echogram.schemas.rows.Layout.End.RECEIVES_RETURNED;
import static io.echogram.schemas.rows.Layout.End.REPAIRS_SHIFT;
import static io.echogram.schemas.rows.Layout.End.SEND;
import static io.echogram.schemas.rows.Layout.End.SENDER;
import static io.echogram.schemas.rows.Layout.End.SEND_RETURNED;
import static io.echogram.schemas.rows.Layout.End.SITE;
import static io.echogram.schemas.rows.Layout.End.TAG;
import static io.echogram.schemas.rows.Layout.End.TIME;
import static io.echogram.schemas.rows.Layout.End.WIDTH;

import io.echogram.ingest.record.CallStacks.Frame;
import io.echogram.ingest.trace.End;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.rows.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes sends and receives as rows, each with the call that encloses it. */
final class Ends implements CallStacks.Listener {
  /** An end with what was noted of it when it happened. */
  static final class Noted extends End {
    final boolean send;
    final Containers.Entry rank;
    final long time;
    final long gap;
    final @Nullable Frame call;

    Noted(boolean send, Containers.Entry rank, long time, @Nullable Frame call) {
      this.send = send;
      this.rank = rank;
      this.time = time;
      this.gap = rank.gapUntil(time);
      this.call = call;
    }
  }

  private final long[] row = new long[WIDTH];
  private final Batcher batcher;
  private final Dictionary dictionary;

  /**
   * With corrected clocks the stream is out of time order, so the matcher could not take "has not
   * returned yet" for "was still blocked". Such a run is never live, and its sends can wait.
   */
  private final boolean holdSends;

  private long calls;

  Ends(Batcher batcher, Dictionary dictionary, boolean holdSends) {
    this.batcher = batcher;
    this.dictionary = dictionary;
    this.holdSends = holdSends;
  }

  Noted receive(Containers.Entry rank, long time, @Nullable Frame call) {
    if (call != null && call.receives++ == 0) {
      call.number = ++calls;
    }
    return new Noted(false, rank, time, call);
  }

  void write(Noted end) {
    Frame call = end.call;
    MpiCall kind = call == null ? MpiCall.NOT_MPI : call.site.kind();
    int peer = end.keyed ? NONE : end.peer;
    boolean blocking = end.send && kind == MpiCall.BLOCKING_SEND && !end.keyed;
    row[EXCUSE] = dictionary.text(end.excuse);
    row[KIND] = end.send ? SEND : RECEIVE;
    row[SENDER] = end.send ? end.rank.id : peer;
    row[RECEIVER] = end.send ? peer : end.rank.id;
    row[TIME] = end.time;
    row[TAG] = end.tag;
    row[LINE] = end.line;
    row[CALL_ENTRY] = call == null ? UNKNOWN : call.entry;
    row[GAP] = end.gap;
    row[BYTES] = end.bytes;
    row[SITE] = call == null ? NONE : call.site.id();
    row[READY] = end.posted == UNKNOWN ? UNKNOWN : end.posted + end.rank.clockOffset;
    row[CALL] = call == null || end.send ? 0 : call.number;
    row[CONTEXT] = end.keyed || end.identified ? end.key : end.communicator;
    row[LABEL] = end.label;
    row[FLAGS] =
        (end.keyed ? KEYED : 0)
            | (end.literal ? Layout.End.LITERAL : 0)
            | (end.identified ? Layout.End.IDENTIFIED : 0)
            | (end.causal ? CAUSAL : 0)
            | (end.collective ? COLLECTIVE : 0)
            | (blocking ? BLOCKING : 0)
            | end.repairs << REPAIRS_SHIFT
            | (long) end.skip << Layout.End.SKIP_SHIFT;
    if (call != null) {
      call.keyed = end.keyed;
    }
    if (call != null && !end.send && kind == MpiCall.BLOCKING_RECEIVE) {
      row[READY] = call.entry;
    }
    if (call != null && blocking) {
      row[READY] = call.exit;
      if (call.exit == UNKNOWN && call.send == null) {
        call.send = row.clone();
        if (holdSends) {
          return;
        }
      }
    }
    batcher.add(Layout.ENDS, end.keyed ? NONE : (int) row[RECEIVER], row);
  }

  @Override
  public void sendReturned(Frame call) {
    long[] send = call.send;
    if (send == null) {
      return;
    }
    if (holdSends) {
      send[READY] = call.exit;
    } else {
      send[KIND] = SEND_RETURNED;
      send[TIME] = call.exit;
    }
    batcher.add(Layout.ENDS, (int) send[RECEIVER], send);
  }

  @Override
  public void receivesReturned(int container, Frame call) {
    Arrays.fill(row, UNKNOWN);
    row[KIND] = RECEIVES_RETURNED;
    row[RECEIVER] = container;
    row[TIME] = call.exit;
    row[TAG] = call.receives;
    row[CALL] = call.number;
    batcher.add(Layout.ENDS, call.keyed ? NONE : container, row);
  }
}
