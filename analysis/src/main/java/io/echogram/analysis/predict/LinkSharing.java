package io.echogram.analysis.predict;

import io.echogram.analysis.replay.Dependency;
import io.echogram.analysis.replay.ReplayEvent;
import io.echogram.analysis.replay.Timer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets the transfers of a {@link TimedReplay} with one change compete for links. */
interface LinkSharing {
  /** Where an event's stamp has its time under the change. */
  int CHANGED = 1;

  /** Lets time pass until some transfers open, and gives false if none does before a limit. */
  boolean advance(long limit, Consumer<Timer> opened);

  /** A send, a receive or a collective call has been entered. */
  void begin(ReplayEvent event);

  /**
   * What a completion waits for.
   *
   * @param unshared what it still waits for if links are not shared
   */
  @Nullable Dependency needs(ReplayEvent completion, @Nullable Dependency unshared);

  /**
   * When a completion happens.
   *
   * @param start of its transfer
   * @param unshared its end if links are not shared
   */
  long end(ReplayEvent completion, long start, long unshared);
}
