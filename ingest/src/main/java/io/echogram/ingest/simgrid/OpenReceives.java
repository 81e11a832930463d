package io.echogram.ingest.simgrid;

import static io.echogram.schemas.Values.UNKNOWN;

import com.carrotsearch.hppc.LongArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * When a rank's open nonblocking receives were posted. The trace does not say which one a wait
 * completes, so it is the oldest; but one that has been tested may be over without a record, and is
 * taken only when there is no other.
 */
final class OpenReceives {
  private static final int MOST = 16_384;

  private record Times(LongArrayDeque tested, LongArrayDeque untested) {}

  /** Made when first needed, since there can be half a million ranks. */
  private @Nullable Times times;

  private int size;

  void post(long time) {
    times = times == null ? new Times(new LongArrayDeque(0), new LongArrayDeque(0)) : times;
    if (size == MOST) {
      size--;
      (times.tested.isEmpty() ? times.untested : times.tested).removeFirst();
    }
    times.untested.addLast(time);
    size++;
  }

  void test() {
    while (times != null && !times.untested.isEmpty()) {
      times.tested.addLast(times.untested.removeFirst());
    }
  }

  /** Completes the first of {@code together} receives that end in one call. */
  long complete(int together) {
    if (times == null || size == 0) {
      return UNKNOWN;
    }
    while (!times.tested.isEmpty() && times.untested.size() < together) {
      times.untested.addFirst(times.tested.removeLast());
    }
    size--;
    return times.untested.removeFirst();
  }

  int size() {
    return size;
  }

  boolean anyTested() {
    return times != null && !times.tested.isEmpty();
  }
}
