package io.echogram.server.export;

import com.carrotsearch.hppc.LongStack;
import io.echogram.schemas.rows.CallRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns calls back into entries and exits. Times alone cannot: in a simulation many calls take no
 * time and start together with the next one, so their depth decides what is inside what.
 */
final class Nesting {
  interface Listener {
    void enter(int lane, int site, long time, boolean unfinished) throws IOException;

    void leave(int lane, long time) throws IOException;
  }

  private final Listener listener;

  /** For each lane, when its open calls end. */
  private final List<LongStack> lanes = new ArrayList<>();

  private long cutShort;

  Nesting(Listener listener) {
    this.listener = listener;
  }

  /** Takes calls in the order of {@link OrderedFacts#calls}. */
  void add(CallRow call) throws IOException {
    int lane = call.lane();
    long start = call.start();
    long end = call.end();
    while (lanes.size() <= lane) {
      lanes.add(new LongStack());
    }
    LongStack open = lanes.get(lane);
    while (open.size() > call.depth() || (!open.isEmpty() && open.peek() < start)) {
      listener.leave(lane, cut(open.pop(), start));
    }

    listener.enter(lane, call.site(), start, call.isUnfinished());
    open.push(open.isEmpty() ? end : cut(end, open.peek()));
  }

  /** Leaves every call, and gives how many had to be cut short. */
  long finish() throws IOException {
    for (int lane = 0; lane < lanes.size(); lane++) {
      for (LongStack open = lanes.get(lane); !open.isEmpty(); ) {
        listener.leave(lane, open.pop());
      }
    }
    return cutShort;
  }

  /** Calls overlap only where the trace's times step back, and viewers cannot show that. */
  private long cut(long end, long limit) {
    cutShort += end > limit ? 1 : 0;
    return Math.min(end, limit);
  }
}
