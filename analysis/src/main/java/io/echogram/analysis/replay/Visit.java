package io.echogram.analysis.replay;

import io.echogram.schemas.Values;
import java.util.ArrayList;
import java.util.List;

/** One MPI call of one rank, with all that it begins and completes. */
public final class Visit {
  public final int rank;
  public final long entry;
  public final List<Act> acts = new ArrayList<>(3);
  final long turn;
  private long exit;
  private int site = Values.NONE;

  /** How many of its acts need nothing more. */
  int passed;

  Visit(Act first) {
    rank = first.rank;
    entry = first.entry;
    turn = first.turn;
    exit = entry;
  }

  public long exit() {
    return exit;
  }

  /** NONE where only the time of what it began is known. */
  public int site() {
    return site;
  }

  /** The act that keeps it. */
  public Act blocker() {
    return acts.get(passed);
  }

  void add(Act act) {
    acts.add(act);
    exit = Math.max(exit, act.end);
    site = site == Values.NONE ? act.site : site;
  }
}
