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

import io.echogram.ingest.trace.End;
import io.echogram.schemas.Callers;
import io.echogram.schemas.MpiCall.Kind;
import io.echogram.schemas.SendMode;
import io.echogram.schemas.rows.CompletingCall;
import io.echogram.schemas.rows.EndFlags;
import io.echogram.schemas.rows.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes sends and receives as rows, each with the call that encloses it. */
final class Ends implements CallStacks.Listener {
  /** An end with what was noted of it when it happened. */
  static final class RecordedEnd extends End {
    final boolean send;
    final Containers.Entry rank;
    final long time;
    final long gap;
    final @Nullable Frame call;

    /** Of a send that has been written and awaits its completion; else 0. */
    private long number;

    private boolean completed;
    private @Nullable CompletingCall completion;

    RecordedEnd(boolean send, Containers.Entry rank, long time, @Nullable Frame call) {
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

  private long calls;
  private long sends;

  Ends(Batcher batcher, Dictionary dictionary) {
    this.batcher = batcher;
    this.dictionary = dictionary;
  }

  RecordedEnd receive(Containers.Entry rank, long time, @Nullable Frame call) {
    if (call != null && call.receives++ == 0) {
      call.number = ++calls;
    }
    return new RecordedEnd(false, rank, time, call);
  }

  void write(RecordedEnd end) {
    Frame call = end.call;
    Kind kind = call == null ? Kind.NOT_MPI : call.kind();
    int peer = end.keyed ? NONE : end.peer;
    boolean blocking = end.send && kind == Kind.SEND && !end.keyed;
    int type = dictionary.text(end.type);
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
    row[Layout.End.END_FLAGS] = EndFlags.of(endFlags(end), call == null ? 0 : call.turn());
    row[Layout.End.TYPE] = type;
    row[Layout.End.CALLERS] = call == null ? Callers.TOP : call.callers;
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
    if (call != null && !end.send && (kind == Kind.RECV || kind == Kind.SENDRECV)) {
      row[READY] = call.entry;
    }
    if (call != null && blocking) {
      row[READY] = call.exit;
      if (call.exit == UNKNOWN && call.send == null) {
        row[CALL] = - ++sends;
        call.send = Arrays.copyOf(row, WIDTH); // Quick-compiled, clone() is a call into the JVM.
      }
    } else if (end.send && canWait(end, kind)) {
      end.number = - ++sends;
      row[CALL] = end.number;
    }
    batcher.add(Layout.ENDS, end.keyed ? NONE : (int) row[RECEIVER], row);
    if (end.number != 0) {
      awaitCompletion(end);
    }
  }

  void completed(RecordedEnd send, @Nullable CompletingCall completing) {
    send.completed = true;
    send.completion = completing;
    if (send.number != 0) {
      addCompletion(send.keyed ? NONE : send.peer, send.rank.id, send.number, completing);
      send.number = 0;
    }
  }

  private static int endFlags(RecordedEnd end) {
    if (!end.send) {
      return end.endFlags;
    }
    int endFlags = end.endFlags | (end.call == null ? 0 : end.call.site.endFlags());
    boolean small =
        end.bytes != UNKNOWN
            && end.bytes < end.bufferedBelow
            && !EndFlags.is(endFlags, EndFlags.SYNCHRONOUS);
    return endFlags | (small ? EndFlags.SMALL : 0);
  }

  /** Whether a call other than a plain blocking send can have waited for this send's receiver. */
  private static boolean canWait(RecordedEnd send, Kind kind) {
    if (send.collective
        || !(send.awaited || kind == Kind.SEND || kind == Kind.SENDRECV || kind == Kind.REPLAYED)) {
      return false;
    }
    SendMode mode = SendMode.of(endFlags(send));
    // Without a size, only a call that has nothing else to wait for is evidence.
    boolean evident =
        send.bytes != UNKNOWN || send.awaited || kind == Kind.SEND || mode == SendMode.SYNCHRONOUS;
    // The checks need the completion of every typed send that is not buffered.
    return send.type != null
        ? mode != SendMode.BUFFERED
        : evident && mode.canWait(kind == Kind.SEND);
  }

  private void awaitCompletion(RecordedEnd send) {
    Frame call = send.call;
    if (send.completed) {
      completed(send, send.completion);
    } else if (!send.awaited && call != null && call.exit == UNKNOWN && call.enclosed == null) {
      call.enclosed = send;
    } else if (!send.awaited) {
      completed(send, call == null || call.exit == UNKNOWN ? null : call.completing(call.exit));
    }
  }

  private void addCompletion(
      int owner, int rank, long number, @Nullable CompletingCall completing) {
    long[] completion = new long[Layout.Completion.WIDTH];
    completion[Layout.Completion.NUMBER] = number;
    completion[Layout.Completion.RANK] = rank;
    CompletingCall.write(completing, completion, Layout.Completion.COMPLETING);
    batcher.add(Layout.COMPLETIONS, owner, completion);
  }

  @Override
  public void sendsReturned(Frame call) {
    if (call.enclosed != null) {
      completed(call.enclosed, call.completing(call.exit));
    }
    long[] send = call.send;
    if (send == null) {
      return;
    }
    send[KIND] = SEND_RETURNED;
    send[TIME] = call.exit;
    batcher.add(Layout.ENDS, (int) send[RECEIVER], send);
  }

  @Override
  public void receivesReturned(int container, Frame call) {
    if (call.polls != null) {
      addCompletion(
          call.keyed ? NONE : container, container, call.number, call.completing(call.exit));
    }
    Arrays.fill(row, UNKNOWN);
    row[KIND] = RECEIVES_RETURNED;
    row[RECEIVER] = container;
    row[TIME] = call.exit;
    row[TAG] = call.receives;
    row[CALL] = call.number;
    batcher.add(Layout.ENDS, call.keyed ? NONE : container, row);
  }
}
