package io.echogram.analysis.replay;

import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One MPI call of one rank, with all that it begins and completes. */
public final class Visit {
  /** Up to so many acts are put in order as they come. */
  private static final int FEW_ACTS = 16;

  public final int rank;
  public final long entry;
  final long turn;
  private long exit;
  private int site = Values.NONE;
  private long calls;
  private int size;
  private @Nullable Act first;

  /** The first of its acts that may still need something. */
  @Nullable Act unpassed;

  Visit(int rank, long entry, long turn) {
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

  /** Leads to its other acts. Null if it begins and completes nothing. */
  public @Nullable Act first() {
    return first;
  }

  /** The act that keeps it. */
  public Act blocker() {
    return Objects.requireNonNull(unpassed);
  }

  /** Its acts, and one for itself. */
  int weight() {
    return size + 1;
  }

  void record(CallRow call) {
    site = call.site();
    calls = call.calls();
    exit = Math.max(exit, call.end());
  }

  void add(Act act) {
    exit = Math.max(exit, act.end);
    Act before = null;
    Act after = first;
    for (;
        size < FEW_ACTS && after != null && after.compareWithinCall(act) <= 0;
        after = after.next) {
      before = after;
    }
    act.next = after;
    if (before == null) {
      first = act;
    } else {
      before.next = act;
    }
    size++;
  }

  /** Readies it for being entered, once it has all its acts. */
  void close() {
    if (size > FEW_ACTS) {
      List<Act> all =
          Stream.iterate(first, Objects::nonNull, Act::next)
              .sorted((a, b) -> b.compareWithinCall(a))
              .toList();
      first = null;
      for (Act act : all) {
        act.next = first;
        first = act;
      }
    }
    unpassed = first;
    for (Act act = first; act != null; act = act.next) {
      act.visitExit = exit;
      site = site == Values.NONE ? act.site : site;
    }
  }
}
