package io.echogram.analysis.path;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntStack;
import com.carrotsearch.hppc.LongArrayList;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.Rows;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one rank was doing through a stretch of a run: at each moment, one place of {@link
 * WorkPlaces}.
 */
final class RankTimeline {
  static final int WAITING = -1;

  /** Given as the place before a sampled function, which the work before it does not lead up to. */
  static final int SAMPLED = -2;

  private static final int START = 0;
  private static final int ORDER = 1;
  private static final int END = 2;
  private static final int PLACE = 3;

  /** The place of the time before it, if it is outside all calls. */
  private static final int PLACE_BEFORE = 4;

  private @Nullable Rows spans = new Rows(5);
  private final LongArrayList starts = new LongArrayList();
  private final IntArrayList places = new IntArrayList();

  /** The pieces that begin with the entry or exit of a timed call, and the first. */
  private final IntArrayList timed = new IntArrayList();

  private long lastStart = Values.UNKNOWN;
  private long lastOrder;

  /**
   * A simulation makes most calls in no time, and of those at one time only the first tells
   * anything.
   */
  boolean lacks(long start, long order, long end) {
    return end > start || start != lastStart || order < lastOrder;
  }

  /**
   * @param order among those that begin at one time
   */
  void add(long start, long order, long end, int place, int placeBefore) {
    Objects.requireNonNull(spans).add(start, order, end, place, placeBefore);
    lastStart = start;
    lastOrder = order;
  }

  /** The piece that holds a time. */
  int at(long time) {
    flatten();
    int found = Arrays.binarySearch(starts.buffer, 0, starts.size(), time);
    return found >= 0 ? found : -found - 2;
  }

  /** The time so many entries and exits of timed calls before a piece. */
  long back(int piece, int count) {
    int found = Arrays.binarySearch(timed.buffer, 0, timed.size(), piece);
    return start(timed.buffer[Math.max(0, (found >= 0 ? found : -found - 2) - count)]);
  }

  long start(int piece) {
    return starts.buffer[piece];
  }

  int place(int piece) {
    return places.buffer[piece];
  }

  private void flatten() {
    Rows all = spans;
    if (all == null) {
      return;
    }
    spans = null;
    IntStack open = new IntStack();
    begin(Long.MIN_VALUE, WorkPlaces.COMPUTING, true);
    for (int span : all.order(START, ORDER)) {
      closeUntil(all, open, all.get(span, START));
      int last = places.size() - 1;
      boolean sampled = !open.isEmpty() && !isTimed(all, open.peek());
      // The functions around a call are entered at the same time as it.
      int before = sampled && start(last) == all.get(span, START) ? last - 1 : last;
      // Of the calls that follow at one time, the first is the one that the work led up to.
      if ((open.isEmpty() || sampled)
          && isTimed(all, span)
          && places.get(before) == WorkPlaces.COMPUTING) {
        places.set(before, all.id(span, PLACE_BEFORE));
      }
      if (all.get(span, END) > all.get(span, START) || open.isEmpty()) {
        begin(all.get(span, START), all.id(span, PLACE), isTimed(all, span));
        open.push(span);
      }
    }
    closeUntil(all, open, Long.MAX_VALUE);
  }

  private void closeUntil(Rows all, IntStack open, long time) {
    while (!open.isEmpty() && all.get(open.peek(), END) <= time) {
      int span = open.pop();
      begin(
          all.get(span, END),
          open.isEmpty() ? WorkPlaces.COMPUTING : all.id(open.peek(), PLACE),
          isTimed(all, span));
    }
  }

  private static boolean isTimed(Rows all, int span) {
    return all.get(span, PLACE_BEFORE) != SAMPLED;
  }

  private void begin(long time, int place, boolean ofTimedCall) {
    if (!starts.isEmpty() && starts.get(starts.size() - 1) >= time) {
      places.set(places.size() - 1, place);
    } else {
      starts.add(time);
      places.add(place);
    }
    if (ofTimedCall && (timed.isEmpty() || timed.get(timed.size() - 1) < starts.size() - 1)) {
      timed.add(starts.size() - 1);
    }
  }
}
