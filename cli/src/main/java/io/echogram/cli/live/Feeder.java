package io.echogram.cli.live;

import io.echogram.cli.load.Trace;

/** Reads a live trace into a run. For launches that overlap, it is called by several threads. */
public interface Feeder {
  void feed(String run, Trace trace);
}
