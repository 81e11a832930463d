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
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds a checked job in which some ranks do nothing but poll in vain, or wait to open or close an
 * epoch on a window, and all others are blocked. A loop can give up by itself, and the records do
 * not tell who holds a lock. So this cannot be proved, and is given much more time than other
 * deadlocks.
 */
final class QuietDeadlock {
  private static final long REST_NS = 20_000_000_000L;

  /** A rank that spends less of its time in and between polls is computing. */
  private static final double IDLE_SHARE = 0.8;

  private static final Pattern ON_EPOCH =
      Pattern.compile("MPI_Win_((un)?lock|flush|start|complete|post|wait).*");

  private QuietDeadlock() {}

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
    List<Activity.Rank> quiet =
        all.stream()
            .filter(
                rank ->
                    rank.openSite == NONE
                        ? !rank.finalized
                        : ON_EPOCH.matcher(names.call(rank.openSite).name()).matches())
            .toList();
    long since =
        all.stream().mapToLong(rank -> Math.max(rank.advanced, rank.openSince)).max().orElse(now);
    if (quiet.isEmpty()
        || now - since < REST_NS
        || all.size() != names.count(TraitKind.RANK)
        || polling.stream().anyMatch(rank -> now - rank.polled > RankStacks.RECENT_NS)) {
      return Optional.empty();
    }
    Blocked blocked = new Blocked(run);
    Set<Integer> ids = quiet.stream().map(rank -> rank.id).collect(Collectors.toSet());
    boolean stuck =
        all.stream().noneMatch(rank -> blocked.hasThreads(rank.id))
            && Activity.of(run).inCalls().stream()
                .allMatch(
                    rank ->
                        ids.contains(rank.id)
                            || blocked.isStuck(rank)
                            || blocked.waitsFor(rank.id).stream().anyMatch(ids::contains))
            && areIdle(run, polling, now);
    return stuck
        ? Optional.of(new Incident(describe(run, quiet, blocked, since), since, now, true))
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
          if (names.call(site).kind().isPoll() || names.isBetweenPolls(site)) {
            idle.addTo(rows.id(row, Profile.RANK), rows.get(row, Profile.INCLUSIVE));
          }
        });
    return polling.stream()
        .allMatch(
            rank -> (double) idle.get(rank.id) >= IDLE_SHARE * (double) (rest.to() - rest.from()));
  }

  private static Finding describe(
      RunView run, List<Activity.Rank> quiet, Blocked blocked, long since) {
    RankStacks stacks = new RankStacks(run);
    String needs = blocked.needs(Activity.of(run).mpiRanks());
    return stacks.place(
        FindingKind.DEADLOCK.finding(
            "Deadlock: every rank is blocked, or polls in vain: " + stacks.words() + ".",
            (needs.isEmpty() ? "" : needs + ". ")
                + "No rank has sent, received or computed since "
                + Durations.describe(since)
                + ".",
            "Check that each call has a matching call on the other rank, and that each lock is released. If a loop is meant to poll so long, silence this with --ignore, and give --time-limit.",
            2),
        quiet.get(0).id);
  }
}
