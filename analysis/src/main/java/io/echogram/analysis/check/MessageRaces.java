package io.echogram.analysis.check;

import com.carrotsearch.hppc.IntIntHashMap;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.replay.MessageSurvey;
import io.echogram.analysis.replay.ReplayEvent;
import io.echogram.analysis.replay.ReplayedCall;
import io.echogram.analysis.replay.ReplayedCollective;
import io.echogram.analysis.replay.ReplayedMessage;
import io.echogram.analysis.replay.ReplayedParticipant;
import io.echogram.analysis.replay.Walk;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.EndFlags;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the receives from any source that could have taken another sender's message: one that the
 * rank received later, though nothing had to happen after the first receive for it to be sent. Each
 * rank's vector tells how many such receives of each other rank lie in its past.
 *
 * <p>It also finds those that take a message of the next round, where MPI_Ibarrier ends the rounds.
 */
final class MessageRaces extends VectorClocks {
  /** Of ranks that receive from any source, only so many are followed. */
  private static final int MOST_FOLLOWED = 64;

  /**
   * @param tag UNKNOWN for any
   */
  private record Asked(int rank, int communicator, long tag) {}

  private record Taken(ReplayedMessage message, long ordinal) {}

  private record Race(int site, boolean nextRound) {}

  /**
   * @param other the message that it could have taken
   */
  private record Example(ReplayedMessage taken, @Nullable ReplayedMessage other) {}

  private record Member(int rank, ReplayedCollective barrier) {}

  private final RunView run;
  private final Catalog names;
  private final IntIntHashMap places = new IntIntHashMap();

  /** The latest, and the latest from another sender than that. */
  private final Map<Asked, @Nullable Taken[]> taken = new HashMap<>();

  private final Set<Member> inBarriers = new HashSet<>();
  private final Map<Integer, ReplayedCollective> lastBarriers = new HashMap<>();

  /** By the send of each message under way, the last MPI_Ibarrier that its sender had left. */
  private final Map<ReplayEvent, ReplayedCollective> sentAfter = new HashMap<>();

  private final Map<Race, Occurrences<Example>> races = new HashMap<>();

  MessageRaces(RunView run) {
    super(run.catalog());
    this.run = run;
    names = run.catalog();
  }

  void check(List<Finding> findings) {
    if (MessageSurvey.of(run).hasAnySource()) {
      Walk.through(run, this);
    }
    races.forEach((race, seen) -> findings.add(describe(race, seen)));
  }

  @Override
  public void enter(ReplayedCall call) {
    super.enter(call);
    for (ReplayEvent event = call.first(); event != null; event = event.next()) {
      if (event.kind == ReplayEvent.Kind.SEND && lastBarriers.containsKey(call.rank)) {
        sentAfter.put(event, lastBarriers.get(call.rank));
      } else if (event.kind == ReplayEvent.Kind.JOIN
          && event.participant().call.name().equals("MPI_Ibarrier")) {
        inBarriers.add(new Member(call.rank, event.participant().collective()));
      }
    }
  }

  @Override
  void leaveCollective(int rank, ReplayedParticipant own) {
    super.leaveCollective(rank, own);
    if (inBarriers.remove(new Member(rank, own.collective()))) {
      lastBarriers.put(rank, own.collective());
    }
  }

  /** The match may come before the receive is complete. */
  @Override
  void learnOfMatch(int rank, ReplayedMessage message) {
    long[] theirs = Objects.requireNonNullElse(message.post().stamp, NOTHING);
    learn(rank, isFromAny(message) ? counted(message.post().rank, theirs) : theirs);
  }

  @Override
  void receive(int rank, ReplayedMessage message) {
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
    super.receive(rank, message);
    ReplayedCollective barrier = sentAfter.isEmpty() ? null : sentAfter.remove(message.send());
    if (!isFromAny(message)) {
      return;
    }
    if (barrier != null && inBarriers.contains(new Member(rank, barrier))) {
      note(rank, message, null);
    }
    clocks[rank] = counted(rank, clocks[rank]);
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
    latest[0] = new Taken(message, count(rank, clocks[rank]));
  }

  private static boolean isFromAny(ReplayedMessage message) {
    return EndFlags.is(message.receiveFlags(), EndFlags.ANY_SOURCE);
  }

  private void note(int rank, ReplayedMessage first, @Nullable ReplayedMessage other) {
    races
        .computeIfAbsent(new Race(first.receiveSite(), other == null), none -> new Occurrences<>())
        .add(rank, first.received(), () -> new Example(first, other));
  }

  private Finding describe(Race race, Occurrences<Example> seen) {
    Example first = seen.first().orElseThrow();
    int probe = probeBefore(first.taken);
    int site = probe == Values.NONE ? race.site : probe;
    ReplayedMessage other = first.other;
    return FindingKind.MESSAGE_RACE
        .finding(
            (probe == Values.NONE ? "A receive from" : "A probe for")
                + " MPI_ANY_SOURCE, in "
                + Phrases.call(site, names)
                + (other == null
                    ? ", has matched a message of the next round."
                    : ", could have matched another sender."),
            "It took "
                + sent(first.taken)
                + (other == null
                    ? " after an MPI_Ibarrier that the receiver had not yet completed"
                    : ", and could have taken " + sent(other))
                + ". "
                + seen.words(names),
            other == null
                ? "Alternate between two tags from round to round."
                : "This is harmless if the order of the messages does not matter. Otherwise name the source, or use different tags.",
            0)
        .at(names.name(seen.rank()), names.source(site))
        .involving(
            names,
            IntStream.of(
                race.site,
                first.taken.send().site,
                other == null ? Values.NONE : other.send().site));
  }

  private String sent(ReplayedMessage message) {
    return "the message of "
        + names.name(message.send().rank)
        + ", sent by "
        + Phrases.call(message.send().site, names);
  }

  /** The site of the probe that has chosen a message; NONE if none has. */
  private int probeBefore(ReplayedMessage message) {
    if (!EndFlags.is(message.receiveFlags(), EndFlags.PROBED)) {
      return Values.NONE;
    }
    ReplayEvent post = message.post();
    long[] latest = {Long.MIN_VALUE, Values.NONE};
    run.forEach(
        Fact.CALLS,
        Query.between(run.start(), post.entry + 1),
        CallRow::new,
        call -> {
          MpiCall.Kind kind = names.call(call.site()).kind();
          if (call.rank() == post.rank
              && (kind == MpiCall.Kind.PROBE || kind == MpiCall.Kind.IPROBE)
              && call.start() <= post.entry
              && call.start() > latest[0]) {
            latest[0] = call.start();
            latest[1] = call.site();
          }
        });
    return (int) latest[1];
  }

  private long count(int rank, long[] known) {
    return at(known, places.getOrDefault(rank, Integer.MAX_VALUE));
  }

  /** With one more receive of a rank. */
  private long[] counted(int rank, long[] known) {
    if (places.size() < MOST_FOLLOWED) {
      places.putIfAbsent(rank, places.size());
    }
    return places.containsKey(rank)
        ? raised(known, places.get(rank), count(rank, known) + 1)
        : known;
  }
}
