package io.echogram.analysis.match;

import io.echogram.analysis.fact.Wait;
import io.echogram.schemas.rows.CompletingCall;
import io.echogram.schemas.rows.Rows;

/** Turns a rank's stay in a call, and the time at which its partner came, into waits. */
public final class FoundWaits {
  private final Rows certain = new Rows(Wait.WIDTH);
  private final Rows rivals = new Rows(Wait.WIDTH);

  /** Rows of {@link Fact#WAITS}. */
  public Rows certain() {
    return certain;
  }

  /** Rows of {@link Fact#RIVAL_WAITS}. */
  public Rows rivals() {
    return rivals;
  }

  /**
   * @param operation for a collective, its text id
   * @param from the call is accounted for up to here
   * @param until when the partner came
   */
  void add(
      int kind,
      int rank,
      int cause,
      int operation,
      CompletingCall completing,
      long from,
      long until) {
    add(kind, rank, cause, operation, false, completing, from, until);
  }

  /**
   * @param onFile whether the completing call is one of MPI-IO
   */
  void add(
      int kind,
      int rank,
      int cause,
      int operation,
      boolean onFile,
      CompletingCall completing,
      long from,
      long until) {
    // A call's late senders are compared as they are paired, and all else is compared with them.
    Rows into = completing.shared() && kind != Wait.LATE_SENDER ? rivals : certain;
    boolean collective = Wait.isInCollective(kind);
    CompletingCall.Polls polls = completing.polls();
    if (polls != null && polls.end() > polls.start()) {
      long end = Math.min(until, polls.end());
      double share = (double) (end - Math.max(from, polls.start())) / (polls.end() - polls.start());
      long length = Math.round(share * polls.busy());
      if (length > 0) {
        into.add(
            kind,
            rank,
            cause,
            end - length,
            end,
            collective ? operation : polls.site(),
            polls.site(),
            polls.callers(),
            Math.max(from, polls.start()),
            0);
      }
    }
    long start = Math.max(from, completing.start());
    long end = Math.min(until, completing.end());
    if (end > start) {
      into.add(
          kind,
          rank,
          cause,
          start,
          end,
          collective ? operation : completing.site(),
          completing.site(),
          completing.callers(),
          start,
          onFile ? 1 : 0);
    }
  }
}
