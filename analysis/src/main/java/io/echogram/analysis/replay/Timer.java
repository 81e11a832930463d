package io.echogram.analysis.replay;

import io.echogram.schemas.Values;

/**
 * A dependency on the passing of time, such as the end of a transfer: see {@link
 * ReplayRules#passTime}.
 */
public class Timer extends Dependency {
  @Override
  final int awaitedRank() {
    return Values.NONE;
  }
}
