package io.echogram.analysis.run;

import io.echogram.schemas.BadInputException;

/** No partition knows a run of this name. */
public final class NoSuchRunException extends BadInputException {
  private static final long serialVersionUID = 1;

  public NoSuchRunException(String run) {
    super("there is no run named '" + run + "'");
  }
}
