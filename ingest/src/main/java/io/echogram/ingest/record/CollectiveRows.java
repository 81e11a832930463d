package io.echogram.ingest.record;

import io.echogram.ingest.trace.Argument;
import io.echogram.ingest.trace.Collective;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.rows.CompletingCall;
import io.echogram.schemas.rows.Layout;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes collective calls as rows. */
final class CollectiveRows {
  private final Map<String, MpiCall.Exchange> exchanges = new HashMap<>();
  private final Batcher batcher;
  private final Dictionary dictionary;

  CollectiveRows(Batcher batcher, Dictionary dictionary) {
    this.batcher = batcher;
    this.dictionary = dictionary;
  }

  MpiCall.Exchange exchange(Collective call) {
    return exchanges.computeIfAbsent(call.operation(), name -> MpiCall.ofSimGrid(name).exchange());
  }

  /**
   * @param frame the call itself, if it blocks and is still open
   * @param end corrected, as the call's own times are not
   */
  void write(Collective call, Containers.Entry rank, @Nullable Frame frame, long end) {
    long begin = Math.min(end, call.start() + rank.clockOffset);
    long entry = frame == null ? begin : Math.min(begin, frame.entry);
    MpiCall.Exchange exchange = exchange(call);
    boolean synchronising =
        call.blocking()
            && call.needsAll()
            && (exchange == MpiCall.Exchange.ALL || exchange == MpiCall.Exchange.SPARSE);
    long[] row = {
      rank.id,
      call.communicator(),
      dictionary.text(call.operation()),
      entry,
      end,
      call.root(),
      call.sentBytes(),
      call.receivedBytes(),
      rank.gapUntil(call.blocking() ? begin : end),
      synchronising ? 1 : 0,
      call.blocking() ? 1 : 0
    };
    row = Arrays.copyOf(row, Layout.Collective.WIDTH);
    CompletingCall completing =
        call.completing() != null || frame == null ? call.completing() : frame.completing(end);
    if (call.blocking() && completing != null) {
      completing =
          new CompletingCall(
              completing.site(), completing.callers(), entry, completing.turn(), end, false, null);
    }
    CompletingCall.write(completing, row, Layout.Collective.COMPLETING);
    batcher.add(Layout.COLLECTIVES, call.communicator(), row);
  }

  void write(int rank, int site, int communicator, long ordinal, long time, Argument argument) {
    long[] row = {
      rank,
      time,
      communicator,
      ordinal,
      site,
      argument.role(),
      argument.peer(),
      dictionary.text(argument.text()),
      argument.bytes()
    };
    batcher.add(Layout.ARGUMENTS, rank, row);
  }
}
