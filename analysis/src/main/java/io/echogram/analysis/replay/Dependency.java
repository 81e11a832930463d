package io.echogram.analysis.replay;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that a call can wait for, such as another rank's send. It opens once, when that
 * happens.
 */
public abstract class Dependency {
  private boolean open;
  private @Nullable List<RankQueue> waiting;

  /** A rank that has to go on before it can open; NONE if there is none. */
  abstract int awaitedRank();

  public final boolean isOpen() {
    return open;
  }

  final void await(RankQueue queue) {
    waiting = waiting == null ? new ArrayList<>(1) : waiting;
    waiting.add(queue);
  }

  final void open(Deque<RankQueue> runnable) {
    open = true;
    if (waiting != null) {
      for (RankQueue queue : waiting) {
        runnable.add(queue);
      }
      waiting = null;
    }
  }
}
