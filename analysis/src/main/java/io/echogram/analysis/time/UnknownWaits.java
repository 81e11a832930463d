package io.echogram.analysis.time;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.LongLongHashMap;
import io.echogram.analysis.fact.CollectiveMatch;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.rank.CollectiveCalls;
import io.echogram.analysis.measure.rank.RankSizes;
import io.echogram.analysis.measure.time.UnmatchedCollectives;
import io.echogram.analysis.measure.time.WaitTotals;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.RecorderKind.Feature;
import io.echogram.schemas.Values;
import io.echogram.schemas.anomaly.RecorderGaps;
import io.echogram.schemas.avro.TraitKind;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The ranks whose waits the trace cannot tell, and why. A rank is in doubt when the time that may
 * hide a wait is more than a hundredth of the waits that are known.
 */
public final class UnknownWaits {
  /** The two families of waits, which are known or not apart from each other. */
  public enum Family {
    MESSAGES(Wait.LATE_SENDER),
    COLLECTIVES(Wait.COLLECTIVE);

    private final int kind;

    Family(int kind) {
      this.kind = kind;
    }

    public static Family of(long kind) {
      return Wait.isInCollective(kind) ? COLLECTIVES : MESSAGES;
    }

    /** The kind of wait that stands for it. */
    public int kind() {
      return kind;
    }
  }

  /**
   * @param time how much of the rank's time may be such waits, beyond those that are known
   * @param missing whether the trace lacks a partner, and not only which of them was needed
   */
  public record UnknownWait(int rank, Family family, long time, String why, boolean missing) {}

  public static final String UNFINISHED = "The trace ends before the rank's last call returns.";

  private static final int KNOWN_TIMES = 100;

  /** Entries that merely fall within another rank's call count from this share of its life on. */
  private static final int LIFE_TIMES = 1000;

  private static final String WATCH =
      "Run the simulation under 'echogram watch', which records that.";
  private static final String RECORD = "'echogram record' records that.";

  private final Map<Long, UnknownWait> unknownWaits = new TreeMap<>();
  private final Set<Long> misjoined = new HashSet<>();
  private final String remedy;

  private UnknownWaits(RunView run) {
    Catalog names = run.catalog();
    remedy = names.records(Feature.SIMULATION) ? WATCH : RECORD;
    Activity activity = Activity.of(run);
    unjoined(run, activity);
    withoutRecords(run, activity);
    withoutWaitingCalls(run, activity);
    if (!run.isRunning()) {
      omittedReceives(run, activity);
      for (Activity.Rank rank : activity.inCalls()) {
        MpiCall.Kind kind = names.call(rank.openSite).kind();
        if (kind.blocks() || kind == MpiCall.Kind.PROBE) {
          add(
              rank.id,
              kind == MpiCall.Kind.COLLECTIVE ? Family.COLLECTIVES : Family.MESSAGES,
              rank.until - rank.openSince,
              UNFINISHED);
        }
      }
    }
    if (!unknownWaits.isEmpty()) {
      keepThoseThatMatter(run);
    }
  }

  public static UnknownWaits of(RunView run) {
    return run.once(UnknownWaits.class, UnknownWaits::new);
  }

  /** By rank. */
  public Collection<UnknownWait> all() {
    return unknownWaits.values();
  }

  /** Why a rank's waits of a family are not known; null if they are. */
  public @Nullable String why(long rank, Family family) {
    UnknownWait doubt = unknownWaits.get(key(rank, family));
    return doubt == null ? null : doubt.why;
  }

  /** Why the sum of a rank's waits is not known; null if it is. */
  public @Nullable String why(long rank) {
    String messages = why(rank, Family.MESSAGES);
    return messages != null ? messages : why(rank, Family.COLLECTIVES);
  }

  /** Why the sum of all ranks' waits is not known; null if it is. */
  public @Nullable String why() {
    return unknownWaits.values().stream()
        .max(Comparator.comparingLong(UnknownWait::time))
        .map(UnknownWait::why)
        .orElse(null);
  }

  /**
   * Whether a wait comes from calls that were joined by their times, though the same operation is
   * seen to run on smaller communicators too. It may then name a rank that took no part.
   *
   * @param site as {@link Wait#SITE}
   */
  public boolean isMisjoined(long kind, long site) {
    return Wait.isInCollective(kind) && misjoined.contains(site);
  }

  private void unjoined(RunView run, Activity activity) {
    Cells calls = run.cells(UnmatchedCollectives.MEASURE, Query.ALL);
    for (int cell :
        calls
            .rows()
            .order(
                UnmatchedCollectives.RANK, UnmatchedCollectives.KIND, UnmatchedCollectives.TIME)) {
      Activity.Rank rank = activity.rank(calls.get(cell, UnmatchedCollectives.RANK));
      if (rank == null) {
        continue;
      }
      long operation = calls.get(cell, UnmatchedCollectives.OPERATION);
      long kind = calls.get(cell, UnmatchedCollectives.KIND);
      long time = calls.get(cell, UnmatchedCollectives.TIME);
      String name = String.valueOf(run.catalog().text(operation));
      if (kind == CollectiveMatch.MEMBERS_UNKNOWN) {
        // A trace that is cut off leaves one call of each rank without its partners.
        if (calls.get(cell, UnmatchedCollectives.COMMUNICATOR) == Values.NONE
            && (calls.get(cell, UnmatchedCollectives.CALLS) > 1 || activity.inCalls().isEmpty())) {
          misjoined.add(operation);
        }
        boolean blocking = MpiCall.of(name).kind() != MpiCall.Kind.NONBLOCKING_COLLECTIVE;
        add(
            rank.id,
            Family.COLLECTIVES,
            blocking ? time : rank.waitTime + rank.testTime,
            "The trace does not tell who took part in " + name + ". " + remedy);
      } else if (kind == CollectiveMatch.ABSENT) {
        add(
            rank.id,
            Family.COLLECTIVES,
            time,
            "The trace lacks another member's call of " + name + ".");
      } else if (kind == CollectiveMatch.UNEXPLAINED
          && time > (rank.until - rank.born) / LIFE_TIMES) {
        boolean named = calls.get(cell, UnmatchedCollectives.COMMUNICATOR) != Values.NONE;
        add(
            rank.id,
            Family.COLLECTIVES,
            time,
            "The trace does not tell whom the rank needed in "
                + name
                + "."
                + (named ? "" : " " + remedy),
            false);
      }
    }
  }

  /** A receive in a function of any name does not tell whether the time before it was work. */
  private void withoutWaitingCalls(RunView run, Activity activity) {
    if (activity.mpiRanks().size() == activity.ranks().size()) {
      return;
    }
    IntHashSet receivers = new IntHashSet();
    run.unmerged(
        RankSizes.MEASURE,
        Query.ALL,
        (rows, row) -> {
          if (rows.get(row, RankSizes.RECEIVED) > 0) {
            receivers.add(rows.id(row, RankSizes.RANK));
          }
        });
    for (Activity.Rank rank : activity.ranks()) {
      if (!rank.usesMpi && receivers.contains(rank.id)) {
        add(
            rank.id,
            Family.MESSAGES,
            rank.until - rank.born,
            "Its receives are in no call that is known to wait. Have the recorder name such calls as MPI does, as in MPI_Recv.");
      }
    }
  }

  /** Some recorders have a state for a collective, and no record of it. */
  private void withoutRecords(RunView run, Activity activity) {
    IntHashSet recorded = new IntHashSet();
    run.unmerged(
        CollectiveCalls.MEASURE,
        Query.ALL,
        (rows, row) -> recorded.add(rows.id(row, CollectiveCalls.RANK)));
    for (Activity.Rank rank : activity.mpiRanks()) {
      if (!recorded.contains(rank.id) && rank.openSite == Values.NONE && !run.isRunning()) {
        add(
            rank.id,
            Family.COLLECTIVES,
            rank.collectiveTime,
            "The trace does not tell who took part in its collectives. " + remedy);
      }
    }
  }

  private void omittedReceives(RunView run, Activity activity) {
    Catalog names = run.catalog();
    IntHashSet unreceived = new IntHashSet();
    if (run.unmatched() > 0) {
      run.forEach(
          Fact.UNMATCHED,
          Query.ALL,
          MessageRow::new,
          end -> {
            if (end.isSend()) {
              unreceived.add(end.receiver());
            } else if (end.receiveEntry() != Values.UNKNOWN && !end.isCollective()) {
              add(
                  end.receiver(),
                  Family.MESSAGES,
                  end.received() - end.receiveEntry(),
                  "The trace lacks the sends of some of its receives. " + remedy);
            }
          });
    }
    for (Activity.Rank rank : activity.mpiRanks()) {
      String gap = names.traitText(rank.id, TraitKind.OMITS_RECEIVES);
      if (gap != null && (unreceived.contains(rank.id) || gap.equals(RecorderGaps.EZTRACE))) {
        // SimGrid records what its waits receive, if it has any tests to blame.
        long time =
            !names.records(Feature.PAJE_LINKS)
                ? rank.waitTime + rank.testTime + rank.sendrecvTime
                : rank.testTime > 0 ? rank.testTime : rank.waitTime;
        add(
            rank.id,
            Family.MESSAGES,
            time,
            Character.toUpperCase(gap.charAt(0)) + gap.substring(1) + ". " + remedy);
      }
    }
  }

  private void keepThoseThatMatter(RunView run) {
    LongLongHashMap known = new LongLongHashMap();
    run.unmerged(
        WaitTotals.MEASURE,
        Query.ALL,
        (rows, row) -> {
          int rank = rows.id(row, WaitTotals.RANK);
          long site = rows.get(row, WaitTotals.SITE);
          if (isMisjoined(rows.get(row, WaitTotals.KIND), site)) {
            add(
                rank,
                Family.COLLECTIVES,
                rows.get(row, WaitTotals.TIME),
                "The trace does not tell who took part in "
                    + run.catalog().text(site)
                    + ". "
                    + remedy);
          } else {
            known.addTo(rank, rows.get(row, WaitTotals.TIME));
          }
        });
    unknownWaits.values().removeIf(doubt -> doubt.time <= known.get(doubt.rank) / KNOWN_TIMES);
  }

  private void add(int rank, Family family, long time, String why) {
    add(rank, family, time, why, true);
  }

  /** Of several reasons, the first in the alphabet stands, whatever order the rows come in. */
  private void add(int rank, Family family, long time, String why, boolean missing) {
    if (time > 0) {
      unknownWaits.merge(
          key(rank, family),
          new UnknownWait(rank, family, time, why, missing),
          (one, other) ->
              new UnknownWait(
                  rank,
                  family,
                  one.time + other.time,
                  one.why.compareTo(other.why) <= 0 ? one.why : other.why,
                  one.missing || other.missing));
    }
  }

  private static long key(long rank, Family family) {
    return 2 * rank + family.ordinal();
  }
}
