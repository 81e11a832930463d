package io.echogram.ingest.record;

import io.echogram.schemas.BadInputException;

/** The run holds something that the trace being read cannot continue. */
public final class NameTakenException extends BadInputException {
  private static final long serialVersionUID = 1;

  private final String reason;

  public NameTakenException(String run) {
    this(
        run,
        "already holds a different trace, or this one with other options or parts, or was finished early",
        "");
  }

  private NameTakenException(String run, String reason, String advice) {
    super(
        "the run '"
            + run
            + "' "
            + reason
            + ": choose another name with --run, or delete that run"
            + advice);
    this.reason = reason;
  }

  /** For a run whose digest has another version. */
  public static NameTakenException byAnotherRelease(String run, boolean ended) {
    return new NameTakenException(
        run,
        "was ingested by another release of Echogram, so this one can neither resume it nor tell whether it holds this trace",
        ended ? "" : ". To keep what it has so far, end it with 'echogram finish'");
  }

  /** What is the matter, as it reads after "the run 'NAME' ". */
  public String reason() {
    return reason;
  }
}
