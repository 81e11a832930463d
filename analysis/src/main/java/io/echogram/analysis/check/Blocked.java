package io.echogram.analysis.check;

import com.carrotsearch.hppc.IntLongHashMap;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.CallPaths;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.AwaitRow;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Layout.Await;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What the ranks that are inside MPI calls wait for, as far as the trace tells. */
public final class Blocked {
  /**
   * @param kind as in {@link Layout.Await}
   * @param peer NONE for any source; of a collective, the root
   * @param tag UNKNOWN for any; of a collective, see {@link AwaitRow#tag}
   * @param met of a receive, whether a message is there for it
   */
  public record Need(int lane, int kind, int peer, long tag, int communicator, boolean met) {
    private boolean accepts(int sender, long sentTag, int on) {
      return (kind == Await.RECEIVE || kind == Await.POSTED)
          && communicator == on
          && (peer == Values.NONE || peer == sender)
          && (tag == Values.UNKNOWN || tag == sentTag);
    }
  }

  private record Sent(int sender, long tag, int communicator) {}

  private final Catalog names;
  private final Activity activity;
  private final RunView run;
  private final Map<Integer, List<Need>> needs = new TreeMap<>();

  /** By receiver, what has been sent to a blocked rank and not received. */
  private final Map<Integer, Map<Sent, Integer>> offered = new HashMap<>();

  /** The same, without what its open receives take. */
  private final Map<Integer, Map<Sent, Integer>> untaken = new HashMap<>();

  private final IntLongHashMap threads = new IntLongHashMap();

  private final Map<Integer, Long> callers = new HashMap<>();

  public Blocked(RunView run) {
    this.run = run;
    names = run.catalog();
    activity = Activity.of(run);
    run.provisional(
        Fact.AWAITS,
        rows -> {
          for (AwaitRow row = new AwaitRow(rows); row.next(); ) {
            if (row.kind() == Await.THREADS) {
              threads.put(row.rank(), row.tag());
              continue;
            }
            needs
                .computeIfAbsent(row.rank(), rank -> new ArrayList<>())
                .add(
                    new Need(
                        row.lane(), row.kind(), row.peer(), row.tag(), row.communicator(), false));
          }
        });
    if (!activity.inCalls().isEmpty() || !needs.isEmpty()) {
      readLoneSends();
      needs.replaceAll(this::matched);
    }
  }

  /**
   * Lets a rank's receives take what is offered, in the order of posting. Each lane lists them all.
   */
  private List<Need> matched(int rank, List<Need> own) {
    Map<Integer, Map<Sent, Integer>> byLane = new HashMap<>();
    List<Need> all = new ArrayList<>();
    for (Need need : own) {
      Map<Sent, Integer> left =
          byLane.computeIfAbsent(
              need.lane, lane -> new LinkedHashMap<>(offered.getOrDefault(rank, Map.of())));
      Optional<Sent> taken =
          left.keySet().stream()
              .filter(sent -> need.accepts(sent.sender, sent.tag, sent.communicator))
              .findFirst();
      taken.ifPresent(
          sent -> left.computeIfPresent(sent, (same, count) -> count == 1 ? null : count - 1));
      all.add(
          new Need(
              need.lane, need.kind, need.peer, need.tag, need.communicator, taken.isPresent()));
      untaken.put(rank, left);
    }
    return all;
  }

  /** What a rank still lacks. A message that is there for the taking is not among it. */
  public List<Need> of(int rank) {
    List<Need> all = awaited(rank);
    List<Need> lacking = all.stream().filter(need -> lacks(rank, need)).toList();
    return lacking.isEmpty() ? all : lacking;
  }

  /** Whether its call has all that it waits for, so that it ought to return. */
  boolean lacksNothing(int rank) {
    return !awaited(rank).isEmpty() && awaited(rank).stream().noneMatch(need -> lacks(rank, need));
  }

  /** Whether it has further threads that may yet call MPI. */
  boolean hasThreads(int rank) {
    return threads.get(rank) > 0;
  }

  /** The ranks, any of which may be what keeps this one. */
  List<Integer> waitsFor(int rank) {
    List<Integer> others = new ArrayList<>();
    for (Need need : of(rank)) {
      if (need.kind == Await.COLLECTIVE) {
        others.addAll(absent(need));
      } else if (need.peer != Values.NONE) {
        others.add(need.peer);
      }
    }
    return others;
  }

  /** Whether only a call that another rank has yet to make can end this rank's call. */
  boolean isStuck(Activity.Rank rank) {
    MpiCall.Kind call = names.call(rank.openSite).kind();
    List<Need> awaited = awaited(rank.id);
    List<Need> lacking =
        awaited.stream()
            .filter(
                need ->
                    need.kind == Await.COLLECTIVE
                        ? !absent(need).isEmpty()
                            || CollectiveArguments.of(run).disagreeOn(need.communicator)
                        : !isMet(rank.id, need))
            .toList();
    if (call == MpiCall.Kind.FINALIZE) {
      return true;
    }
    // Of several threads, only one's call is known.
    boolean oneWillDo =
        call == MpiCall.Kind.WAITANY || call == MpiCall.Kind.WAITSOME || rank.threaded;
    return !call.isPoll()
        && lacking.stream().map(Need::lane).distinct().count() > threads.get(rank.id)
        && (!oneWillDo || lacking.size() == awaited.size());
  }

  /** As in "rank-0, rank-1 in MPI_Recv; rank-2 in MPI_Barrier". */
  String calls(List<Activity.Rank> ranks) {
    readCallers(ranks);
    Map<String, List<Integer>> byCall = new LinkedHashMap<>();
    for (Activity.Rank rank : ranks) {
      byCall
          .computeIfAbsent(
              CallPaths.of(run).place(rank.openSite, callers.getOrDefault(rank.id, Values.UNKNOWN)),
              first -> new ArrayList<>())
          .add(rank.id);
    }
    List<String> parts = new ArrayList<>();
    byCall.forEach((call, inIt) -> parts.add(Phrases.names(inIt.stream(), names) + " in " + call));
    return Phrases.list(parts, "; ");
  }

  /**
   * As in "rank-1 waits for tag 6 from rank-0, which sent tag 5"; empty if the trace tells nothing.
   */
  String needs(List<Activity.Rank> ranks) {
    Map<String, List<Integer>> byNeed = new LinkedHashMap<>();
    for (Activity.Rank rank : ranks) {
      List<String> words =
          of(rank.id).stream().map(need -> words(rank.id, need)).distinct().toList();
      if (!words.isEmpty()) {
        byNeed
            .computeIfAbsent(Phrases.list(words, " and "), first -> new ArrayList<>())
            .add(rank.id);
      }
    }
    List<String> parts = new ArrayList<>();
    byNeed.forEach(
        (need, who) ->
            parts.add(
                Phrases.names(who.stream(), names)
                    + (who.size() == 1 ? " waits for " : " wait for ")
                    + need));
    return Phrases.list(parts, "; ");
  }

  /** The calls, and then what they wait for. */
  String describe(List<Activity.Rank> ranks) {
    String lacking = needs(ranks);
    return calls(ranks) + (lacking.isEmpty() ? "" : ". " + lacking);
  }

  /** A rank that polls is taken to wait for all its receives. */
  private List<Need> awaited(int rank) {
    Activity.Rank own = activity.rank(rank);
    boolean polls = own != null && own.openSite == Values.NONE;
    return needs.getOrDefault(rank, List.of()).stream()
        .filter(need -> polls || need.kind != Await.POSTED)
        .toList();
  }

  private String words(int rank, Need need) {
    String tag = need.tag == Values.UNKNOWN ? "a message" : "tag " + need.tag;
    if (need.kind == Await.SEND) {
      return Objects.requireNonNullElse(names.name(need.peer), "anyone") + " to receive " + tag;
    }
    if (need.kind == Await.COLLECTIVE) {
      List<Integer> absent = absent(need);
      return (absent.isEmpty() ? "the other members" : Phrases.names(absent.stream(), names))
          + " in a collective on "
          + names.groups().get(need.communicator).name();
    }
    List<String> instead =
        offered.getOrDefault(rank, Map.of()).keySet().stream()
            .filter(
                sent ->
                    sent.sender == need.peer
                        && !need.accepts(sent.sender, sent.tag, sent.communicator))
            .sorted(Comparator.comparingLong(Sent::tag))
            .map(
                sent ->
                    "tag "
                        + sent.tag
                        + (sent.communicator == need.communicator
                            ? ""
                            : " on another communicator"))
            .distinct()
            .toList();
    return tag
        + " from "
        + Objects.requireNonNullElse(names.name(need.peer), "any rank")
        + (instead.isEmpty() ? "" : ", which sent " + Phrases.list(instead, ", "));
  }

  private List<Integer> absent(Need collective) {
    return IntStream.of(names.groups().get(collective.communicator).containers().toArray())
        .filter(
            member ->
                collective.tag != Values.UNKNOWN
                    ? CollectiveArguments.of(run).begun(collective.communicator, member)
                        <= collective.tag
                    : needs.getOrDefault(member, List.of()).stream()
                        .noneMatch(
                            need ->
                                need.kind == Await.COLLECTIVE
                                    && need.communicator == collective.communicator))
        .boxed()
        .toList();
  }

  /** The two leaders in MPI_Intercomm_create wait for each other, with one tag. */
  private boolean hasOtherLeader(int rank, Need need) {
    Activity.Rank own = activity.rank(rank);
    return own != null
        && names.call(own.openSite).kind() == MpiCall.Kind.COLLECTIVE
        && need.kind == Await.RECEIVE
        && awaited(need.peer).stream()
            .anyMatch(other -> other.accepts(rank, need.tag, need.communicator));
  }

  private boolean lacks(int rank, Need need) {
    return need.kind == Await.COLLECTIVE ? !absent(need).isEmpty() : !isMet(rank, need);
  }

  private boolean isMet(int rank, Need need) {
    if (hasOtherLeader(rank, need)) {
      return true;
    }
    return need.kind != Await.SEND
        ? need.met
        : !untaken
            .getOrDefault(need.peer, offered.getOrDefault(need.peer, Map.of()))
            .containsKey(new Sent(rank, need.tag, need.communicator));
  }

  /** Where the recorder does not say what a call waits for, a lone blocking send does. */
  private void readLoneSends() {
    Set<Integer> told = Set.copyOf(needs.keySet());
    Map<Integer, Long> lines = new HashMap<>();
    run.forEach(
        Fact.UNMATCHED,
        Query.ALL,
        MessageRow::new,
        end -> {
          Activity.Rank sender = activity.rank(end.sender());
          if (!end.isSend() || sender == null) {
            return;
          }
          if (sender.openSite != Values.NONE || told.contains(end.receiver())) {
            offered
                .computeIfAbsent(end.receiver(), rank -> new LinkedHashMap<>())
                .merge(new Sent(sender.id, end.tag(), end.communicator()), 1, Integer::sum);
          }
          // Sends that returned at once can share the blocked one's stamp, but come before it.
          if (!told.contains(sender.id)
              && end.isBlocking()
              && end.sendSite() == sender.openSite
              && end.sendEntry() == sender.openSince
              && end.line() > lines.getOrDefault(sender.id, -1L)) {
            lines.put(sender.id, end.line());
            needs.put(
                sender.id,
                List.of(
                    new Need(
                        sender.lane,
                        Await.SEND,
                        end.receiver(),
                        end.tag(),
                        end.communicator(),
                        false)));
          }
        });
  }

  private void readCallers(List<Activity.Rank> ranks) {
    long since = ranks.stream().mapToLong(rank -> rank.openSince).max().orElse(Scope.LATEST);
    run.forEach(
        Fact.CALLS,
        run.kept(Query.between(since, since + 1)),
        CallRow::new,
        call -> {
          if (call.isUnfinished() && call.isMpi()) {
            callers.put(call.rank(), call.callers());
          }
        });
  }
}
