package io.echogram.ingest.simgrid;

import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CompletingCall;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A rank's nonblocking sends that no wait has been seen to complete. The trace does not say which a
 * wait is for: one that receives nothing is taken to be for the oldest, and MPI_Waitall for all.
 */
final class OpenSends {
  private static final int MOST = 16_384;

  private final TraceSink sink;

  /** Made when first needed, since there can be half a million ranks. */
  private @Nullable Deque<End> sends;

  OpenSends(TraceSink sink) {
    this.sink = sink;
  }

  boolean isEmpty() {
    return sends == null || sends.isEmpty();
  }

  void post(End send) {
    sends = sends == null ? new ArrayDeque<>(0) : sends;
    if (sends.size() == MOST) {
      completeOldest(null);
    }
    send.awaited = true;
    sends.addLast(send);
  }

  void completeOldest(@Nullable CompletingCall completing) {
    End send = take();
    if (send != null) {
      sink.completed(send, completing);
    }
  }

  /**
   * @param alone whether the call received nothing, so that only sends can have kept it
   */
  void completeAll(@Nullable CompletingCall completing, boolean alone) {
    for (End send = take(); send != null; send = take()) {
      sink.completed(send, alone || send.bytes != Values.UNKNOWN ? completing : null);
    }
  }

  private @Nullable End take() {
    return sends == null ? null : sends.pollFirst();
  }
}
