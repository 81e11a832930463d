package io.echogram.ingest.simgrid;

import static io.echogram.schemas.Values.UNKNOWN;

import com.carrotsearch.hppc.LongArrayDeque;

/**
 * When a rank's open nonblocking receives were posted. The trace does not say which one a wait
 * completes, so it is the oldest; but one that has been tested may be over without a record, and is
 * taken only when there is no other.
 */
final class OpenReceives {
  private static final int MOST = 16_384;

  private final LongArrayDeque tested = new LongArrayDeque(0);
  private final LongArrayDeque untested = new LongArrayDeque(0);
  private int size;

  void post(long time) {
    if (size == MOST) {
      size--;
      (tested.isEmpty() ? untested : tested).removeFirst();
    }
    untested.addLast(time);
    size++;
  }

  void test() {
    while (!untested.isEmpty()) {
      tested.addLast(untested.removeFirst());
    }
  }

  /** Completes the first of {@code together} receives that end in one call. */
  long complete(int together) {
    while (!tested.isEmpty() && untested.size() < together) {
      untested.addFirst(tested.removeLast());
    }
    if (size == 0) {
      return UNKNOWN;
    }
    size--;
    return untested.removeFirst();
  }

  int size() {
    return size;
  }

  boolean anyTested() {
    return !tested.isEmpty();
  }
}
