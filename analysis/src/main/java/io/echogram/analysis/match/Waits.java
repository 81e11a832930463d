package io.echogram.analysis.match;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import com.carrotsearch.hppc.LongLongHashMap;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.measure.Cells;
import io.echogram.schemas.SendMode;
import io.echogram.schemas.rows.CompletingCall;
import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Layout.End;
import io.echogram.schemas.rows.Rows;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntBinaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Finds late senders and late receivers as messages are paired. A call that waits for several
 * messages counts only its longest wait, so it stays open until it has returned and all are paired.
 * A send stays open until it is paired and its completion is known, whichever comes first.
 */
public final class Waits {
  // Receiving calls have numbers above 0, and sends below.
  private static final int NUMBER = 0;
  private static final int PAIRED = 1;
  private static final int EXPECTED = 2;
  private static final int RANK = 3;
  private static final int SITE = 4;
  private static final int CAUSE = 5;
  private static final int ENTRY = 6;
  private static final int EXIT = 7;

  /** When the last partner came. */
  private static final int UNTIL = 8;

  private static final int LATEST_RECEIVE = 9;
  private static final int CALLERS = 10;
  private static final int COMPLETING = 11;

  /** The width of the rows that are carried from batch to batch. */
  public static final int OPEN_WIDTH = COMPLETING + CompletingCall.WIDTH;

  /** Only for widening those of an earlier release. */
  public static final IdColumns OPEN_IDS = CompletingCall.ids(IdColumns.EMPTY, COMPLETING);

  /** A carried row of this number says which pages are parked: 64 from PAIRED on, by its bits. */
  private static final long PARKED = 0;

  private static final int PAGE_BITS = 10;
  private static final long PARKING_GROUP = Long.MIN_VALUE;

  private final Cells open;
  private final LongLongHashMap parked = new LongLongHashMap();
  private final Parking parking;
  private final IntBinaryOperator order;
  private final FoundWaits found;

  /**
   * @param carried what {@link #close} gave for the batch before
   * @param empty a {@link #newTable} to work in
   * @param order breaks ties between ranks
   */
  public Waits(
      Rows carried, Cells empty, Parking parking, IntBinaryOperator order, FoundWaits found) {
    open = empty;
    this.parking = parking;
    this.order = order;
    this.found = found;
    for (int row = 0; row < carried.size(); row++) {
      if (carried.get(row, NUMBER) == PARKED) {
        parked.put(carried.get(row, PAIRED), carried.get(row, EXPECTED));
      } else {
        open.merge(carried, row, carried.get(row, NUMBER));
      }
    }
  }

  public static Cells newTable() {
    return new Cells(
        1,
        Stream.concat(
                Collections.nCopies(5, Cells.Fold.SUM).stream(),
                Collections.nCopies(OPEN_WIDTH - ENTRY, Cells.Fold.MAX).stream())
            .toList());
  }

  /** Takes rows of {@link Layout.Completion}. */
  public void completed(Rows completions) {
    for (int row = 0; row < completions.size(); row++) {
      long number = completions.get(row, Layout.Completion.NUMBER);
      int cell = at(number);
      for (int column = 0; column < CompletingCall.WIDTH; column++) {
        open.set(
            cell, COMPLETING + column, completions.get(row, Layout.Completion.COMPLETING + column));
      }
      if (number < 0) {
        open.set(cell, EXPECTED, 1);
      }
    }
  }

  /**
   * Ends the batch, and gives the calls that are still open.
   *
   * @param most how many may be carried before they are parked
   * @param last whether the run ends here
   */
  public Rows close(int most, boolean last) {
    for (long word : last ? parked.keys().toArray() : new long[0]) {
      for (int bit = 0; bit < Long.SIZE; bit++) {
        fetch(word * Long.SIZE + bit);
      }
    }
    Rows rest = new Rows(OPEN_WIDTH);
    for (int cell = 0; cell < open.size(); cell++) {
      if (last
          || (open.get(cell, PAIRED) > 0 && open.get(cell, PAIRED) == open.get(cell, EXPECTED))) {
        settle(cell);
      } else {
        rest.add(open.rows(), cell);
      }
    }
    Rows carried = rest.size() > most ? park(rest) : rest;
    long[] row = new long[OPEN_WIDTH];
    for (long word : LongStream.of(parked.keys().toArray()).sorted().toArray()) {
      row[PAIRED] = word;
      row[EXPECTED] = parked.get(word);
      if (row[EXPECTED] != 0) {
        carried.add(row);
      }
    }
    return carried;
  }

  /** Takes two ends by their offsets in an array. */
  void paired(long[] ends, int send, int receive) {
    long sendEntry =
        ends[send + End.CALL_ENTRY] == UNKNOWN
            ? ends[send + End.TIME]
            : ends[send + End.CALL_ENTRY];
    // What is waited for inside a collective is that collective's wait.
    boolean own = ((ends[send + End.FLAGS] | ends[receive + End.FLAGS]) & End.COLLECTIVE) == 0;
    int sender = (int) ends[send + End.SENDER];
    int receiver = (int) ends[receive + End.RECEIVER];
    if (ends[receive + End.CALL] != 0) {
      int call = at(ends[receive + End.CALL]);
      open.add(call, PAIRED, 1);
      long latest = open.get(call, UNTIL);
      if (own
          && (sendEntry > latest
              || (sendEntry == latest
                  && order.applyAsInt(sender, (int) open.get(call, CAUSE)) < 0))) {
        note(call, receiver, sender, sendEntry, ends, receive);
      }
      open.max(call, LATEST_RECEIVE, ends[receive + End.TIME]);
    }

    long posted = own ? ends[receive + End.READY] : UNKNOWN;
    long returned = ends[send + End.READY];
    long number = ends[send + End.CALL];
    boolean blocking = (ends[send + End.FLAGS] & End.BLOCKING) != 0;
    if (number != 0 && (!blocking || (returned == UNKNOWN && posted > sendEntry))) {
      int cell = at(number);
      open.set(cell, PAIRED, 1);
      // A send that cannot wait has its completion only for the checks.
      boolean canWait = SendMode.of(ends[send + End.END_FLAGS]).canWait(blocking);
      note(cell, sender, receiver, canWait ? posted : UNKNOWN, ends, send);
      if (!blocking) {
        open.set(cell, ENTRY, UNKNOWN);
      }
    } else if (blocking
        && posted > sendEntry
        && (returned == UNKNOWN || SendMode.isPendingAt(posted, returned))) {
      // Release 0.1.0's ingest numbers no sends: one that has not returned is taken to be blocked.
      CompletingCall completing =
          new CompletingCall(
              (int) ends[send + End.SITE],
              ends[send + End.CALLERS],
              sendEntry,
              0,
              posted,
              false,
              null);
      found.add(Wait.LATE_RECEIVER, sender, receiver, NONE, completing, UNKNOWN, posted);
    }
  }

  void receivesReturned(Rows ends, int news) {
    int call = at(ends.get(news, End.CALL));
    open.set(call, EXIT, ends.get(news, End.TIME));
    open.set(call, EXPECTED, ends.get(news, End.TAG));
  }

  /** A blocking send that has been paired is open only if its receive came late. */
  void sendReturned(long number, long time) {
    fetch(number >> PAGE_BITS);
    int cell = open.find(number, 0, 0, 0);
    if (cell >= 0) {
      open.set(cell, EXIT, time);
      open.set(cell, EXPECTED, 1);
    }
  }

  private void note(int cell, int rank, int cause, long until, long[] ends, int own) {
    open.set(cell, RANK, rank);
    open.set(cell, CAUSE, cause);
    open.set(cell, UNTIL, until);
    open.set(cell, SITE, ends[own + End.SITE]);
    open.set(cell, CALLERS, ends[own + End.CALLERS]);
    open.set(cell, ENTRY, ends[own + End.CALL_ENTRY]);
  }

  private void settle(int cell) {
    long until = open.get(cell, UNTIL);
    if (until == UNKNOWN) {
      return;
    }
    boolean send = open.get(cell, NUMBER) < 0;
    long entry = open.get(cell, ENTRY);
    long exit =
        open.get(cell, EXIT) != UNKNOWN
            ? open.get(cell, EXIT)
            : send ? until : open.get(cell, LATEST_RECEIVE);
    CompletingCall completing = CompletingCall.read(open.rows(), cell, COMPLETING);
    if (completing == null && entry != UNKNOWN && until > entry) {
      completing =
          new CompletingCall(
              (int) open.get(cell, SITE), open.get(cell, CALLERS), entry, 0, exit, false, null);
    }
    if (completing != null && (!send || SendMode.isPendingAt(until, completing.end()))) {
      found.add(
          send ? Wait.LATE_RECEIVER : Wait.LATE_SENDER,
          (int) open.get(cell, RANK),
          (int) open.get(cell, CAUSE),
          NONE,
          completing,
          UNKNOWN,
          until);
    }
  }

  private int at(long number) {
    fetch(number >> PAGE_BITS);
    return open.at(number);
  }

  private void fetch(long page) {
    if (parked.isEmpty() || (parked.get(page >> 6) & 1L << page) == 0) {
      return;
    }
    parked.addTo(page >> 6, -(1L << page));
    Rows rows = Objects.requireNonNull(parking.take(PARKING_GROUP, page));
    for (int row = 0; row < rows.size(); row++) {
      open.merge(rows, row, rows.get(row, NUMBER));
    }
  }

  /** A page is either parked or in memory, and never both. */
  private Rows park(Rows rest) {
    Map<Long, Rows> pages = new TreeMap<>();
    for (int row = 0; row < rest.size(); row++) {
      pages
          .computeIfAbsent(rest.get(row, NUMBER) >> PAGE_BITS, page -> new Rows(OPEN_WIDTH))
          .add(rest, row);
    }
    pages.forEach(
        (page, rows) -> {
          parking.put(PARKING_GROUP, page, rows);
          parked.addTo(page >> 6, 1L << page);
        });
    return new Rows(OPEN_WIDTH);
  }
}
