package io.echogram.ingest.stack;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The samples of a thread's stretches between the same two calls. It keeps the time that each stack
 * is given in proportion to its samples: with 30 samples in {@code pack} and 10 in {@code copy},
 * about three of four short stretches go to {@code pack}.
 */
final class Pool {
  /** Old samples count half after so many new ones, so that the shares follow the program. */
  private static final int HALF_LIFE = 256;

  /** Short stretches go to one stack for so long, which spares a search for each of them. */
  private static final long TURN_NS = 500_000;

  /** A stack that so many samples have not shown may be over, and gets no more. */
  private static final int RECENT = 32;

  private static final class Share {
    double weight;
    double given;
    long lastSample;
  }

  private final Map<Stack, Share> shares = new LinkedHashMap<>();
  private double time;
  private double weight;
  private long samples;
  private Stack turn;
  private long turnLeft;

  Pool(Stack first) {
    turn = first;
  }

  /**
   * @param weight the time that the sample stands for
   */
  void addSample(Stack stack, long weight) {
    if (++samples % HALF_LIFE == 0) {
      age();
    }
    Share share = shares.computeIfAbsent(stack, first -> new Share());
    share.weight += (double) weight;
    share.lastSample = samples;
    this.weight += (double) weight;
  }

  /** Adds a stretch, all of which must then be taken. */
  void addTime(long length) {
    time += (double) length;
  }

  /** Gives a stack what it is owed, up to a limit. */
  long take(Stack stack, long most) {
    Share share = shares.get(stack);
    long taken = share == null ? 0 : Math.max(0, Math.min(most, Math.round(owed(share))));
    give(stack, taken);
    return taken;
  }

  /** Gives time to a stack, owed or not. */
  void give(Stack stack, long length) {
    shares.computeIfAbsent(stack, first -> new Share()).given += (double) length;
  }

  /** Gives time to the stack that is owed most, and returns that. */
  Stack giveToNext(long length) {
    if (turnLeft < length) {
      turnLeft = TURN_NS;
      double most = Double.NEGATIVE_INFINITY;
      for (Map.Entry<Stack, Share> each : shares.entrySet()) {
        if (samples - each.getValue().lastSample < RECENT && owed(each.getValue()) > most) {
          most = owed(each.getValue());
          turn = each.getKey();
        }
      }
    }
    turnLeft -= length;
    give(turn, length);
    return turn;
  }

  private double owed(Share share) {
    return time * share.weight / weight - share.given;
  }

  private void age() {
    for (Share share : shares.values()) {
      share.given -= time * share.weight / weight / 2;
      share.weight /= 2;
    }
    time /= 2;
    weight /= 2;
    shares.values().removeIf(share -> share.weight < weight / HALF_LIFE / HALF_LIFE);
  }
}
