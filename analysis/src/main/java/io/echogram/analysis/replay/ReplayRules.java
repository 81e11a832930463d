package io.echogram.analysis.replay;

import io.echogram.analysis.time.Activity;
import io.echogram.schemas.rows.CallRow;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Walk} is for: says what each call depends on, and is told as calls are entered and
 * left.
 */
public interface ReplayRules {
  /** Whether to walk all MPI calls, and not only those that communicate. */
  default boolean wantsCalls() {
    return false;
  }

  /**
   * If it wants calls, takes each of the program's own functions before the MPI calls inside it.
   */
  default void region(CallRow call) {}

  void enter(ReplayedCall call);

  /**
   * What must happen before an event is complete. Null, or an open dependency, lets it complete.
   */
  default @Nullable Dependency needs(ReplayEvent event) {
    return switch (event.kind) {
      case RECEIVED -> event.message().send();
      case SENT -> needsReceive(event) ? event.message().post() : null;
      case LEFT -> needsMember(event.participant());
      default -> null;
    };
  }

  /** Whether the completion of a send must wait until its receive is posted. */
  boolean needsReceive(ReplayEvent sent);

  /**
   * The next member that a collective call must wait for, of those that it needed in the recording.
   */
  default @Nullable Dependency needsMember(ReplayedParticipant own) {
    ReplayedCollective collective = own.collective();
    return collective.holdsAll(own)
        ? collective
        : collective.neededBy(own).stream().filter(join -> !join.isOpen()).findFirst().orElse(null);
  }

  void leave(ReplayedCall call);

  /**
   * The time from which a rank that waits for more of the run to be read can yet begin something.
   */
  default long resumesAt(Activity.Rank rank) {
    return Long.MAX_VALUE;
  }

  /**
   * No rank can go on. Opens the timers that run out next, and gives false if there are none.
   *
   * @param limit the first time at which a rank {@linkplain #resumesAt resumes}
   */
  default boolean passTime(long limit, Consumer<Timer> open) {
    return false;
  }

  /** In a cycle of calls that each wait for the next, chooses the one that stops waiting. */
  default ReplayedCall breakCycle(List<ReplayedCall> cycle) {
    return cycle.get(0);
  }
}
