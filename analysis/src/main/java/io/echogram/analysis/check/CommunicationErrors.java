package io.echogram.analysis.check;

import io.echogram.analysis.run.RunView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The errors by which a run's calls do not fit together. They cost little to find. */
public final class CommunicationErrors {
  private CommunicationErrors() {}

  /** A lost message, or a collective that its members disagree on. */
  public static Optional<Finding> first(RunView run) {
    List<Finding> found = new ArrayList<>();
    RecordingGaps recording = new RecordingGaps(run);
    new MessageErrors(run, recording).check(found);
    new CollectiveErrors(run, recording).check(found);
    return found.stream().filter(Finding::isError).findFirst();
  }
}
