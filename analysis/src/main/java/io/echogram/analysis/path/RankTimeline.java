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

  private static final int START = 0;
  private static final int ORDER = 1;
  private static final int END = 2;
  private static final int PLACE = 3;

  /** The place of the time before it, if it is outside all calls. */
  private static final int PLACE_BEFORE = 4;

  private @Nullable Rows spans = new Rows(5);
  private final LongArrayList starts = new LongArrayList();
  private final IntArrayList places = new IntArrayList();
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

  long start(int piece) {
    return starts.get(piece);
  }

  int place(int piece) {
    return places.get(piece);
  }

  private void flatten() {
    Rows all = spans;
    if (all == null) {
      return;
    }
    spans = null;
    IntStack open = new IntStack();
    begin(Long.MIN_VALUE, WorkPlaces.COMPUTING);
    for (int span : all.order(START, ORDER)) {
      closeUntil(all, open, all.get(span, START));
      // Of the calls that follow at one time, the first is the one that the work led up to.
      if (open.isEmpty() && places.get(places.size() - 1) == WorkPlaces.COMPUTING) {
        places.set(places.size() - 1, all.id(span, PLACE_BEFORE));
      }
      if (all.get(span, END) > all.get(span, START) || open.isEmpty()) {
        begin(all.get(span, START), all.id(span, PLACE));
        open.push(span);
      }
    }
    closeUntil(all, open, Long.MAX_VALUE);
  }

  private void closeUntil(Rows all, IntStack open, long time) {
    while (!open.isEmpty() && all.get(open.peek(), END) <= time) {
      long end = all.get(open.pop(), END);
      begin(end, open.isEmpty() ? WorkPlaces.COMPUTING : all.id(open.peek(), PLACE));
    }
  }

  private void begin(long time, int place) {
    if (!starts.isEmpty() && starts.get(starts.size() - 1) >= time) {
      places.set(places.size() - 1, place);
    } else {
      starts.add(time);
      places.add(place);
    }
  }
}
