package io.echogram.ingest.record;

import io.echogram.schemas.BadInputException;

/** The run holds something other than the trace being read. */
public final class NameTakenException extends BadInputException {
  private static final long serialVersionUID = 1;

  public NameTakenException(String run) {
    super(
        "the run '"
            + run
            + "' already holds a different trace, or this one with other options or parts, or was"
            + " finished early: choose another name with --run, or delete that run");
  }
}
