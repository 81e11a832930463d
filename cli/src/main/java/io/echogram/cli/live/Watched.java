package io.echogram.cli.live;

import io.echogram.cli.load.Trace;
import io.echogram.ingest.preload.Child;

/** A command that is watched, with the trace that it writes. */
interface Watched {
  /** "simulation" or "job". */
  String noun();

  Child child();

  Trace trace();

  /** Makes room for the trace, and starts the command. */
  void start();

  /** Completes the kept trace once the command has ended, and says where it is. */
  String conclude();
}
