package io.echogram.analysis.replay;

import io.echogram.schemas.rows.CallRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Walk} is for: says what each call needs, and hears of it as the ranks go on. */
public interface ReplayRules {
  /** Whether to walk all MPI calls, and not only those that communicate. */
  default boolean wantsCalls() {
    return false;
  }

  /** Is shown, if it wants calls, each of the program's own, before any call that lies in it. */
  default void region(CallRow call) {}

  void enter(ReplayedCall call);

  /**
   * What an event lacks before it is complete. Null, or a dependency that is open, lets it pass.
   */
  @Nullable Dependency needs(ReplayEvent event);

  void leave(ReplayedCall call);

  /** Of calls that each wait for the next, chooses the one whose blocker is let pass. */
  default ReplayedCall breakCycle(List<ReplayedCall> cycle) {
    return cycle.get(0);
  }

  /** What the end of a collective lacks of those that it needed in the recording. */
  static @Nullable Dependency recordedNeeds(ReplayedParticipant own) {
    ReplayedCollective collective = own.collective();
    return collective.holdsAll(own)
        ? collective
        : collective.neededBy(own).stream().filter(join -> !join.isOpen()).findFirst().orElse(null);
  }
}
