package io.echogram.analysis.check;

import io.echogram.analysis.replay.ReplayEvent;
import io.echogram.analysis.replay.ReplayRules;
import io.echogram.analysis.replay.ReplayedCall;
import io.echogram.analysis.replay.ReplayedCollective;
import io.echogram.analysis.replay.ReplayedMessage;
import io.echogram.analysis.replay.ReplayedParticipant;
import io.echogram.analysis.run.Catalog;
import io.echogram.schemas.SendMode;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A replay in which each rank has a vector of numbers, and takes over the greater ones from all
 * that it hears from in messages and collectives. A vector is never changed, and is 0 beyond its
 * length.
 */
abstract class VectorClocks implements ReplayRules {
  static final long[] NOTHING = {};

  /** By rank. */
  final long[][] clocks;

  VectorClocks(Catalog names) {
    clocks = new long[names.containers().size()][];
    Arrays.fill(clocks, NOTHING);
  }

  @Override
  public void enter(ReplayedCall call) {
    for (ReplayEvent event = call.first(); event != null; event = event.next()) {
      event.stamp = clocks[call.rank];
    }
  }

  @Override
  public final boolean needsReceive(ReplayEvent sent) {
    return sent.message().mode() == SendMode.SYNCHRONOUS;
  }

  @Override
  public final void leave(ReplayedCall call) {
    for (ReplayEvent event = call.first(); event != null; event = event.next()) {
      if (event.kind == ReplayEvent.Kind.RECEIVED) {
        receive(call.rank, event.message());
      } else if (event.kind == ReplayEvent.Kind.SENT && needsReceive(event)) {
        learnOfMatch(call.rank, event.message());
      } else if (event.kind == ReplayEvent.Kind.LEFT) {
        leaveCollective(call.rank, event.participant());
      }
    }
  }

  void receive(int rank, ReplayedMessage message) {
    learn(rank, message.send().stamp);
  }

  /** A synchronous send is over only when it has been matched. */
  void learnOfMatch(int rank, ReplayedMessage message) {
    learn(rank, message.post().stamp);
  }

  void leaveCollective(int rank, ReplayedParticipant own) {
    ReplayedCollective collective = own.collective();
    if (!collective.holdsAll(own)) {
      collective.neededBy(own).forEach(join -> learn(rank, join.stamp));
      return;
    }
    if (collective.stamp == null) {
      collective.stamp =
          collective.joins().stream()
              .map(join -> Objects.requireNonNullElse(join.stamp, NOTHING))
              .reduce(NOTHING, VectorClocks::merged);
    }
    learn(rank, collective.stamp);
  }

  final void learn(int rank, long @Nullable [] theirs) {
    clocks[rank] = theirs == null ? clocks[rank] : merged(clocks[rank], theirs);
  }

  static long at(long[] clock, int place) {
    return place < clock.length ? clock[place] : 0;
  }

  /** With at least a value at one place. */
  static long[] raised(long[] clock, int place, long value) {
    if (at(clock, place) >= value) {
      return clock;
    }
    long[] more = Arrays.copyOf(clock, Math.max(clock.length, place + 1));
    more[place] = value;
    return more;
  }

  /** Makes nothing new if the second adds nothing. */
  private static long[] merged(long[] own, long[] theirs) {
    long[] all = own;
    for (int place = 0; place < theirs.length; place++) {
      if (theirs[place] > at(all, place)) {
        all = all == own ? Arrays.copyOf(own, Math.max(own.length, theirs.length)) : all;
        all[place] = theirs[place];
      }
    }
    return all;
  }
}
