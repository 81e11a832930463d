package io.echogram.analysis.match;

import static io.echogram.analysis.measure.Cells.Fold.MAX;
import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.measure.Cells;
import io.echogram.schemas.rows.Layout.End;
import io.echogram.schemas.rows.Rows;
import java.util.List;

/**
 * Finds late senders and late receivers as messages are paired. A call that waits for several
 * messages counts only its longest wait, so it stays open until it has returned and all are paired.
 */
public final class Waits {
  /** The width of the rows that are carried from batch to batch. */
  public static final int OPEN_WIDTH = 10;

  /** Calls whose messages never come would otherwise pile up. */
  private static final int MOST_OPEN = 1 << 15;

  private static final int CALL = 0;
  private static final int PAIRED = 1;
  private static final int EXPECTED = 2;
  private static final int RANK = 3;
  private static final int SITE = 4;
  private static final int CAUSE = 5;
  private static final int ENTRY = 6;
  private static final int EXIT = 7;
  private static final int LATEST_SEND = 8;
  private static final int LATEST_RECEIVE = 9;

  private final Cells calls = new Cells(1, List.of(SUM, SUM, SUM, SUM, SUM, MAX, MAX, MAX, MAX));
  private final Rows found = new Rows(Wait.WIDTH);

  /**
   * @param open what {@link #close} gave for the batch before
   */
  public Waits(Rows open) {
    for (int row = 0; row < open.size(); row++) {
      calls.merge(open, row, open.get(row, CALL));
    }
  }

  /** The waits that are certain, as rows of {@link Wait}. */
  public Rows found() {
    return found;
  }

  /**
   * Ends the batch, and gives the calls that are still open.
   *
   * @param last whether the run ends here
   */
  public Rows close(boolean last) {
    Rows open = new Rows(OPEN_WIDTH);
    for (int call = 0; call < calls.size(); call++) {
      if (last || calls.get(call, PAIRED) == calls.get(call, EXPECTED)) {
        settle(calls.rows(), call);
      } else {
        open.add(calls.rows(), call);
      }
    }
    if (open.size() <= MOST_OPEN) {
      return open;
    }
    Rows younger = new Rows(OPEN_WIDTH);
    for (int call = 0; call < open.size(); call++) {
      if (call < open.size() - MOST_OPEN) {
        settle(open, call);
      } else {
        younger.add(open, call);
      }
    }
    return younger;
  }

  void paired(long[] ends, int send, int receive) {
    long sendEntry =
        ends[send + End.CALL_ENTRY] == UNKNOWN
            ? ends[send + End.TIME]
            : ends[send + End.CALL_ENTRY];
    // What is waited for inside a collective is that collective's wait.
    boolean own = ((ends[send + End.FLAGS] | ends[receive + End.FLAGS]) & End.COLLECTIVE) == 0;
    long sender = ends[send + End.SENDER];
    if (ends[receive + End.CALL] != 0) {
      int call = calls.at(ends[receive + End.CALL]);
      calls.add(call, PAIRED, 1);
      long latest = calls.get(call, LATEST_SEND);
      if (own && (sendEntry > latest || (sendEntry == latest && sender < calls.get(call, CAUSE)))) {
        calls.set(call, LATEST_SEND, sendEntry);
        calls.set(call, CAUSE, sender);
        calls.set(call, RANK, ends[receive + End.RECEIVER]);
        calls.set(call, SITE, ends[receive + End.SITE]);
        calls.set(call, ENTRY, ends[receive + End.CALL_ENTRY]);
      }
      calls.max(call, LATEST_RECEIVE, ends[receive + End.TIME]);
    }
    long posted = ends[receive + End.READY];
    long returned = ends[send + End.READY];
    // A send that has not returned by the time its receive is done was blocked when that was
    // posted.
    if (own
        && (ends[send + End.FLAGS] & End.BLOCKING) != 0
        && posted > sendEntry
        && (returned == UNKNOWN || returned >= posted)) {
      found.add(
          Wait.LATE_RECEIVER,
          sender,
          ends[receive + End.RECEIVER],
          sendEntry,
          posted,
          ends[send + End.SITE]);
    }
  }

  void returned(Rows ends, int news) {
    int call = calls.at(ends.get(news, End.CALL));
    calls.set(call, EXIT, ends.get(news, End.TIME));
    calls.set(call, EXPECTED, ends.get(news, End.TAG));
  }

  private void settle(Rows from, int call) {
    long exit = from.get(call, from.get(call, EXIT) == UNKNOWN ? LATEST_RECEIVE : EXIT);
    long entry = from.get(call, ENTRY);
    long until = Math.min(from.get(call, LATEST_SEND), exit);
    if (until > entry) {
      found.add(
          Wait.LATE_SENDER,
          from.get(call, RANK),
          from.get(call, CAUSE),
          entry,
          until,
          from.get(call, SITE));
    }
  }
}
