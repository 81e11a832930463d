package io.echogram.analysis.replay;

import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One MPI call of one rank, with all that it begins and completes. */
public final class ReplayedCall {
  /** Up to so many events are put in order as they come. */
  private static final int FEW_EVENTS = 16;

  public final int rank;
  public final long entry;
  final long turn;
  private long exit;
  private int site = Values.NONE;
  private long calls;
  private int size;
  private @Nullable ReplayEvent first;

  /** The first of its events that may still need something. */
  @Nullable ReplayEvent pending;

  ReplayedCall(int rank, long entry, long turn) {
    this.rank = rank;
    this.entry = entry;
    this.turn = turn;
    exit = entry;
  }

  public long exit() {
    return exit;
  }

  /** NONE where only the time of what it began is known. */
  public int site() {
    return site;
  }

  /** How many recorded calls it stands for. */
  public long calls() {
    return calls;
  }

  /** Leads to its other events. Null if it begins and completes nothing. */
  public @Nullable ReplayEvent first() {
    return first;
  }

  /** The event that it is blocked on. */
  public ReplayEvent blocker() {
    return Objects.requireNonNull(pending);
  }

  /** Its events, and one for itself. */
  int weight() {
    return size + 1;
  }

  void record(CallRow call) {
    site = call.site();
    calls = call.calls();
    exit = Math.max(exit, call.end());
  }

  void add(ReplayEvent event) {
    exit = Math.max(exit, event.end);
    ReplayEvent before = null;
    ReplayEvent after = first;
    for (;
        size < FEW_EVENTS && after != null && after.compareWithinCall(event) <= 0;
        after = after.next) {
      before = after;
    }
    event.next = after;
    if (before == null) {
      first = event;
    } else {
      before.next = event;
    }
    size++;
  }

  /** Readies it for being entered, once it has all its events. */
  void close() {
    if (size > FEW_EVENTS) {
      List<ReplayEvent> all =
          Stream.iterate(first, Objects::nonNull, ReplayEvent::next)
              .sorted((a, b) -> b.compareWithinCall(a))
              .toList();
      first = null;
      for (ReplayEvent event : all) {
        event.next = first;
        first = event;
      }
    }
    pending = first;
    for (ReplayEvent event = first; event != null; event = event.next) {
      event.callExit = exit;
      site = site == Values.NONE ? event.site : site;
    }
  }
}
