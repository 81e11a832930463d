package io.echogram.analysis.view;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;

/** The part of a run that a query covers, cut into at most {@code most} equal steps. */
public record Pixels(long from, long to, long width) {
  public static Pixels of(RunView run, Query query, int most) {
    long from = Math.max(query.from(), run.start());
    long to = Math.max(from, Math.min(query.to(), run.end()));
    return new Pixels(from, to, Math.max(1, (to - from + most - 1) / most));
  }

  public int count() {
    return (int) ((to - from + width - 1) / width);
  }

  /** The pixel of a time; the nearest one for a time outside. */
  int at(long time) {
    return (int) ((Math.max(from, Math.min(time, to - 1)) - from) / width);
  }

  long startOf(int pixel) {
    return from + pixel * width;
  }

  long endOf(int pixel) {
    return Math.min(to, startOf(pixel + 1));
  }
}
