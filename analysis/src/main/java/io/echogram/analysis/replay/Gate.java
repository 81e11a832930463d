package io.echogram.analysis.replay;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a call can wait for, which happens once. */
public abstract class Gate {
  private boolean open;
  private @Nullable List<Track> waiting;

  /** A rank that has to go on before it can open; NONE if there is none. */
  abstract int keeper();

  public final boolean isOpen() {
    return open;
  }

  final void await(Track track) {
    waiting = waiting == null ? new ArrayList<>(1) : waiting;
    waiting.add(track);
  }

  final void open(Deque<Track> runnable) {
    open = true;
    if (waiting != null) {
      runnable.addAll(waiting);
      waiting = null;
    }
  }
}
