package io.echogram.analysis.time;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.CollectiveRow;
import io.echogram.schemas.rows.CompletingCall;
import io.echogram.schemas.rows.EndFlags;
import java.util.List;

/**
 * The waiting and the bytes of each MPI call, for calls that are asked for in the order of their
 * entry. It holds those of one stretch of the run at a time.
 */
public final class CallTotals {
  /** About so many events make a stretch. */
  private static final int STRETCH_EVENTS = 1 << 18;

  private static final int WAITED = 2;
  private static final int BYTES = 3;
  private static final int UNSIZED = 4;

  private final RunView run;
  private final UnknownWaits unknownWaits;
  private final long stretch;
  private final long longestCall;

  /** By rank and entry, which is enough: of the calls at one time, only the last takes any. */
  private final Cells waits = new Cells(2, List.of(Cells.Fold.SUM));

  /** By rank, entry and turn. */
  private final Cells sizes = new Cells(3, List.of(Cells.Fold.SUM, Cells.Fold.SUM));

  private Query held = Query.between(0, 0);

  public CallTotals(RunView run) {
    this.run = run;
    unknownWaits = UnknownWaits.of(run);
    RunState state = run.state();
    stretch = (run.end() - run.start()) / (1 + state.getEvents() / STRETCH_EVENTS) + 1;
    longestCall =
        Activity.of(run).ranks().stream()
            .mapToLong(
                rank ->
                    Math.max(
                        rank.longestMpi,
                        rank.openSince == UNKNOWN ? 0 : run.end() - rank.openSince))
            .max()
            .orElse(0);
  }

  /**
   * UNKNOWN outside MPI, and where the trace may hide it. A series of polls has it at its first.
   */
  public long waited(CallRow call) {
    if (!call.isMpi()) {
      return UNKNOWN;
    }
    hold(call.start());
    int cell = call.end() > call.start() ? waits.find(call.rank(), call.start(), 0, 0) : -1;
    return cell >= 0
        ? waits.get(cell, WAITED)
        : unknownWaits.why(call.rank()) == null ? 0 : UNKNOWN;
  }

  /** Those that it sends and receives; UNKNOWN if it moves nothing, or a size is not known. */
  public long bytes(CallRow call) {
    if (!call.isMpi()) {
      return UNKNOWN;
    }
    hold(call.start());
    int cell = sizes.find(call.rank(), call.start(), call.turn(), 0);
    return cell < 0 || sizes.get(cell, UNSIZED) > 0 ? UNKNOWN : sizes.get(cell, BYTES);
  }

  private void hold(long entry) {
    if (held.contains(entry)) {
      return;
    }
    held = Query.between(entry, entry + stretch);
    waits.clear();
    sizes.clear();
    Query reach = Query.between(entry, entry + stretch + longestCall);
    run.forEach(Fact.WAITS, reach, WaitRow::new, this::add);
    run.forEach(Fact.MESSAGES, reach, MessageRow::new, this::add);
    run.forEach(Fact.UNMATCHED, reach, MessageRow::new, this::add);
    run.forEach(Fact.COLLECTIVES, reach, CollectiveRow::new, this::add);
  }

  private void add(WaitRow wait) {
    if (held.contains(wait.since())) {
      waits.add(waits.at(wait.rank(), wait.since()), WAITED, wait.end() - wait.start());
    }
  }

  private void add(MessageRow message) {
    if (!message.isCollective()) {
      add(
          message.sender(),
          message.sendEntry(),
          EndFlags.turn(message.sendFlags()),
          message.bytes());
      add(
          message.receiver(),
          message.receiveEntry(),
          EndFlags.turn(message.receiveFlags()),
          message.bytes());
    }
  }

  private void add(CollectiveRow part) {
    CompletingCall own = part.isBlocking() ? part.completing() : null;
    for (long bytes : new long[] {part.sentBytes(), part.receivedBytes()}) {
      add(
          part.rank(),
          own == null ? part.start() : own.start(),
          own == null ? 0 : own.turn(),
          bytes);
    }
  }

  private void add(int rank, long entry, long turn, long bytes) {
    if (held.contains(entry)) {
      sizes.add(sizes.at(rank, entry, turn), bytes < 0 ? UNSIZED : BYTES, bytes < 0 ? 1 : bytes);
    }
  }
}
