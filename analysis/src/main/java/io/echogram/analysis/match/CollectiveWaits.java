package io.echogram.analysis.match;

import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.mpi.CollectiveInstance;
import io.echogram.analysis.mpi.CollectiveInstance.Need;
import io.echogram.analysis.mpi.Participant;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CompletingCall;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Turns what the members of one collective operation needed into waits.
 *
 * @param unexplained is told the spans that may have been waits
 */
record CollectiveWaits(
    CollectiveInstance instance, FoundWaits found, Consumer<Participant> unexplained) {
  void find(Participant own) {
    Need need = instance.need(own);
    int kind =
        switch (instance.call().exchange()) {
          case FROM_ROOT -> Wait.LATE_ROOT;
          case TO_ROOT -> Wait.EARLY_REDUCE;
          default -> Wait.COLLECTIVE;
        };
    Participant needed = Objects.requireNonNull(instance.lastNeeded(own));
    add(kind, own, needed, Values.UNKNOWN);
    Participant late = instance.lateArrival(own);
    if (late != null && instance.wasHeldUp(own, late)) {
      add(need.isKnown() ? Wait.COLLECTIVE : kind, own, late, needed.start());
    } else if (late != null && !need.isKnown() && !isBlockingIo()) {
      unexplained.accept(own.between(instance.unexplainedSince(own), late.start()));
    }
  }

  /** What the times do not show to be a wait is then the time that the file took. */
  private boolean isBlockingIo() {
    return instance.call().isOnFile() && instance.call().kind().blocks();
  }

  private void add(int kind, Participant own, Participant cause, long from) {
    if (cause.start() <= own.start()) {
      return;
    }
    CompletingCall completing = instance.completing(own);
    if (completing == null) {
      unexplained.accept(own.between(own.start(), Math.min(own.end(), cause.start())));
    } else {
      found.add(
          kind,
          own.rank(),
          cause.rank(),
          own.operation(),
          isBlockingIo(),
          completing,
          from,
          cause.start());
    }
  }
}
