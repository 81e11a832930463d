package io.echogram.analysis.replay;

import io.echogram.schemas.rows.CallRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Walk} is for: says what each call needs, and hears of it as the ranks go on. */
public interface Rules {
  /** Whether to walk all MPI calls, and not only those that communicate. */
  default boolean wantsCalls() {
    return false;
  }

  /** Is shown, if it wants calls, each of the program's own, before any visit that lies in it. */
  default void region(CallRow call) {}

  void enter(Visit visit);

  /** What an act lacks before it is complete. Null, or a gate that is open, lets it pass. */
  @Nullable Gate needs(Act act);

  void leave(Visit visit);

  /** Of visits that each wait for the next, chooses the one whose blocker is let pass. */
  default Visit untie(List<Visit> cycle) {
    return cycle.get(0);
  }

  /** What the end of a collective lacks of those that it needed in the recording. */
  static @Nullable Gate recordedNeeds(Attendance own) {
    Round round = own.round();
    return round.holdsAll(own)
        ? round
        : round.neededBy(own).stream().filter(join -> !join.isOpen()).findFirst().orElse(null);
  }
}
