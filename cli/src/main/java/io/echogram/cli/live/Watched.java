package io.echogram.cli.live;

import io.echogram.ingest.collector.JobStatus;
import io.echogram.ingest.preload.Child;
import java.nio.file.Path;

/** A command that is watched, with the trace that it writes. */
interface Watched {
  /** "simulation" or "job". */
  String noun();

  Path trace();

  /**
   * Makes room for the trace, and starts the command.
   *
   * @param ifFailing what it means for the user if Echogram fails from now on
   */
  Child start(String ifFailing);

  /** Feeds its runs until the command has ended. Gives false if it has left none. */
  boolean feed(String run, Child child, Feeder feeder);

  /** Notes that check is about to end it. */
  default void noteEnd(JobStatus.End why) {}

  /** Completes the kept trace once the command has ended, and says where it is. */
  String conclude();
}
