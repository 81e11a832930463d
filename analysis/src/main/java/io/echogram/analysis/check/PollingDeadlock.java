package io.echogram.analysis.check;

import static io.echogram.schemas.Values.NONE;

import com.carrotsearch.hppc.IntLongHashMap;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.schemas.Durations;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.TimeCategory;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds a checked job in which some ranks do nothing but poll in vain, and all others are blocked.
 * A loop can give up by itself, so this cannot be proved, and is given much more time than a
 * deadlock of blocking calls.
 */
final class PollingDeadlock {
  private static final long REST_NS = 20_000_000_000L;

  /** A rank that spends less of its time in and between polls is computing. */
  private static final double IDLE_SHARE = 0.8;

  private PollingDeadlock() {}

  /**
   * @param now up to when all ranks are known
   */
  static Optional<Incident> find(RunView run, long now) {
    Catalog names = run.catalog();
    if (!names.isChecked()) {
      return Optional.empty();
    }
    List<Activity.Rank> all = Activity.of(run).mpiRanks();
    List<Activity.Rank> polling =
        all.stream().filter(rank -> rank.openSite == NONE && !rank.finalized).toList();
    long since =
        all.stream().mapToLong(rank -> Math.max(rank.advanced, rank.openSince)).max().orElse(now);
    if (polling.isEmpty()
        || now - since < REST_NS
        || all.size() != names.count(TraitKind.RANK)
        || polling.stream().anyMatch(rank -> now - rank.polled > RankStacks.RECENT_NS)) {
      return Optional.empty();
    }
    Blocked blocked = new Blocked(run);
    Set<Integer> ids = polling.stream().map(rank -> rank.id).collect(Collectors.toSet());
    boolean stuck =
        all.stream().noneMatch(rank -> blocked.hasThreads(rank.id))
            && Activity.of(run).inCalls().stream()
                .allMatch(
                    rank ->
                        blocked.isStuck(rank)
                            || blocked.waitsFor(rank.id).stream().anyMatch(ids::contains))
            && areIdle(run, polling, now);
    return stuck
        ? Optional.of(new Incident(describe(run, polling, blocked, since), since, now, true))
        : Optional.empty();
  }

  private static boolean areIdle(RunView run, List<Activity.Rank> polling, long now) {
    Catalog names = run.catalog();
    // The latest polls may not have been written yet.
    Query rest = Query.between(now - REST_NS, now - RankStacks.RECENT_NS);
    IntLongHashMap idle = new IntLongHashMap();
    run.unmerged(
        Profile.MEASURE,
        rest,
        (rows, row) -> {
          int site = rows.id(row, Profile.SITE);
          if (names.call(site).kind().isPoll()
              || TimeCategory.BETWEEN_POLLS.equals(names.function(site))) {
            idle.addTo(rows.id(row, Profile.RANK), rows.get(row, Profile.INCLUSIVE));
          }
        });
    return polling.stream()
        .allMatch(
            rank -> (double) idle.get(rank.id) >= IDLE_SHARE * (double) (rest.to() - rest.from()));
  }

  private static Finding describe(
      RunView run, List<Activity.Rank> polling, Blocked blocked, long since) {
    RankStacks stacks = new RankStacks(run);
    String needs = blocked.needs(Activity.of(run).mpiRanks());
    return stacks.place(
        FindingKind.DEADLOCK.finding(
            "Deadlock: "
                + Phrases.count(polling.size(), "rank")
                + (polling.size() == 1 ? " polls" : " poll")
                + " for what no rank will send: "
                + stacks.words()
                + ".",
            (needs.isEmpty() ? "" : needs + ". ")
                + "No rank has sent, received or computed since "
                + Durations.describe(since)
                + ".",
            "Check that what is polled for has a matching call on the other rank. If the loop is meant to wait so long, silence this with --ignore, and give --time-limit.",
            2),
        polling.get(0).id);
  }
}
