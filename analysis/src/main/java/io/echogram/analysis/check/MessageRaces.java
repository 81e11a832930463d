package io.echogram.analysis.check;

import com.carrotsearch.hppc.IntIntHashMap;
import io.echogram.analysis.replay.MessageSurvey;
import io.echogram.analysis.replay.ReplayEvent;
import io.echogram.analysis.replay.ReplayRules;
import io.echogram.analysis.replay.ReplayedCall;
import io.echogram.analysis.replay.ReplayedCollective;
import io.echogram.analysis.replay.ReplayedMessage;
import io.echogram.analysis.replay.ReplayedParticipant;
import io.echogram.analysis.replay.Walk;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.SendMode;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.EndFlags;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the receives from any source that could have taken another sender's message: one that the
 * rank received later, though nothing had to happen after the first receive for it to be sent.
 *
 * <p>Each rank knows, as in a vector clock, how many such receives of each other rank lie in its
 * past.
 */
final class MessageRaces implements ReplayRules {
  /** Of ranks that receive from any source, only so many are followed. */
  private static final int MOST_FOLLOWED = 64;

  private static final long[] NOTHING = {};

  /**
   * @param tag UNKNOWN for any
   */
  private record Asked(int rank, int communicator, long tag) {}

  private record Taken(ReplayedMessage message, long ordinal) {}

  private record Example(String senders, int[] sites) {}

  private final RunView run;
  private final Catalog names;
  private final long[][] knowledge;
  private final IntIntHashMap places = new IntIntHashMap();

  /** The latest, and the latest from another sender than that. */
  private final Map<Asked, @Nullable Taken[]> taken = new HashMap<>();

  private final Map<Integer, Occurrences<Example>> races = new HashMap<>();

  MessageRaces(RunView run) {
    this.run = run;
    names = run.catalog();
    knowledge = new long[names.containers().size()][];
    Arrays.fill(knowledge, NOTHING);
  }

  void check(List<Finding> findings) {
    if (MessageSurvey.of(run).hasAnySource()) {
      Walk.through(run, this);
    }
    races.forEach(
        (site, seen) -> {
          Example first = seen.first().orElseThrow();
          findings.add(
              FindingKind.MESSAGE_RACE
                  .finding(
                      "A receive from MPI_ANY_SOURCE, in "
                          + Phrases.call(site, names)
                          + ", could have matched another sender.",
                      first.senders + " " + seen.words(names),
                      "This is harmless if the order of the messages does not matter. Otherwise name the source, or use different tags.",
                      0)
                  .at(names.name(seen.rank()), names.source(site))
                  .involving(names, IntStream.of(first.sites)));
        });
  }

  @Override
  public void enter(ReplayedCall call) {
    for (ReplayEvent event = call.first(); event != null; event = event.next()) {
      event.stamp = knowledge[call.rank];
    }
  }

  @Override
  public boolean needsReceive(ReplayEvent sent) {
    return sent.message().mode() == SendMode.SYNCHRONOUS;
  }

  @Override
  public void leave(ReplayedCall call) {
    for (ReplayEvent event = call.first(); event != null; event = event.next()) {
      if (event.kind == ReplayEvent.Kind.RECEIVED) {
        receive(call.rank, event.message());
      } else if (event.kind == ReplayEvent.Kind.SENT && needsReceive(event)) {
        learnOfMatch(call.rank, event.message());
      } else if (event.kind == ReplayEvent.Kind.LEFT) {
        leave(call.rank, event.participant());
      }
    }
  }

  private void leave(int rank, ReplayedParticipant own) {
    ReplayedCollective collective = own.collective();
    if (!collective.holdsAll(own)) {
      collective.neededBy(own).forEach(join -> learn(rank, join.stamp));
      return;
    }
    if (collective.stamp == null) {
      collective.stamp =
          collective.joins().stream()
              .map(join -> Objects.requireNonNullElse(join.stamp, NOTHING))
              .reduce(NOTHING, MessageRaces::merged);
    }
    learn(rank, collective.stamp);
  }

  /**
   * A synchronous send is over only when it has been matched, which may be before its receive is.
   */
  private void learnOfMatch(int rank, ReplayedMessage message) {
    long[] theirs = Objects.requireNonNullElse(message.post().stamp, NOTHING);
    learn(
        rank,
        EndFlags.is(message.receiveFlags(), EndFlags.ANY_SOURCE)
            ? counted(message.post().rank, theirs)
            : theirs);
  }

  private void receive(int rank, ReplayedMessage message) {
    long[] senders = Objects.requireNonNullElse(message.send().stamp, NOTHING);
    for (long tag :
        places.containsKey(rank) ? new long[] {message.tag(), Values.UNKNOWN} : NOTHING) {
      for (Taken earlier :
          taken.getOrDefault(new Asked(rank, message.communicator(), tag), new Taken[0])) {
        if (earlier != null
            && earlier.message.send().rank != message.send().rank
            && earlier.message.post().entry <= message.post().entry
            && count(rank, senders) < earlier.ordinal) {
          note(rank, earlier.message, message);
          break;
        }
      }
    }
    learn(rank, senders);
    if (EndFlags.is(message.receiveFlags(), EndFlags.ANY_SOURCE)) {
      knowledge[rank] = counted(rank, knowledge[rank]);
      @Nullable Taken[] latest =
          taken.computeIfAbsent(
              new Asked(
                  rank,
                  message.communicator(),
                  EndFlags.is(message.receiveFlags(), EndFlags.ANY_TAG)
                      ? Values.UNKNOWN
                      : message.tag()),
              first -> new Taken[2]);
      Taken before = latest[0];
      latest[1] =
          before != null && before.message.send().rank != message.send().rank ? before : latest[1];
      latest[0] = new Taken(message, count(rank, knowledge[rank]));
    }
  }

  private void note(int rank, ReplayedMessage first, ReplayedMessage other) {
    races
        .computeIfAbsent(first.receiveSite(), none -> new Occurrences<>())
        .add(
            rank,
            first.received(),
            () ->
                new Example(
                    "It took the message of "
                        + names.name(first.send().rank)
                        + ", sent by "
                        + Phrases.call(first.send().site, names)
                        + ", and could have taken the message of "
                        + names.name(other.send().rank)
                        + ", sent by "
                        + Phrases.call(other.send().site, names)
                        + ".",
                    new int[] {first.send().site, other.send().site}));
  }

  private long count(int rank, long[] known) {
    int place = places.getOrDefault(rank, Integer.MAX_VALUE);
    return place < known.length ? known[place] : 0;
  }

  /** With one more receive of a rank. */
  private long[] counted(int rank, long[] known) {
    if (places.size() < MOST_FOLLOWED) {
      places.putIfAbsent(rank, places.size());
    }
    if (!places.containsKey(rank)) {
      return known;
    }
    long[] more = Arrays.copyOf(known, places.size());
    more[places.get(rank)]++;
    return more;
  }

  private void learn(int rank, long @Nullable [] theirs) {
    knowledge[rank] = theirs == null ? knowledge[rank] : merged(knowledge[rank], theirs);
  }

  /** Changes neither, and makes nothing new if the second adds nothing. */
  private static long[] merged(long[] own, long[] theirs) {
    long[] all = own;
    for (int at = 0; at < theirs.length; at++) {
      if (theirs[at] > (at < all.length ? all[at] : 0)) {
        all = all == own ? Arrays.copyOf(own, Math.max(own.length, theirs.length)) : all;
        all[at] = theirs[at];
      }
    }
    return all;
  }
}
