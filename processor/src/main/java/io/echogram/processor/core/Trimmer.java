package io.echogram.processor.core;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.NoSuchRunException;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RivalWaits;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Span;
import io.echogram.analysis.time.Activity;
import io.echogram.processor.store.Runs;
import io.echogram.processor.store.StoredRun;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/**
 * Decides what becomes of the past of long runs. That takes a look at all partitions, so the
 * decisions reach them as orders on the events topic.
 */
public final class Trimmer {
  /** Sends orders for a run, by partition, and returns when they have been followed. */
  public interface Sender {
    void send(String run, Map<Integer, Trim> orders);
  }

  /**
   * Detail is also in the changelog and on the messages topic, and all three hold dead records
   * until they are compacted. So the pages get only this part of the disk.
   */
  private static final int DISK_PER_PAGE = 8;

  /** Dropping a quarter at a time spares compactions. */
  private static final double KEPT_AFTER_DROP = 0.75;

  /** Their waits fit the smallest record that a cluster may allow. */
  private static final int CALLS_PER_ORDER = 8192;

  private static final long MOST_UNSETTLED_BYTES = 8 << 20;

  private final Runs runs;
  private final long keepBytes;
  private final Sender orders;

  /** The state of each run in the first partition, when the run was last trimmed. */
  private final Map<String, RunState> seen = new HashMap<>();

  /**
   * @param keepBytes the most disk for one run's detail; 0 for no limit
   */
  public Trimmer(Runs runs, long keepBytes, Sender orders) {
    this.runs = runs;
    this.keepBytes = keepBytes;
    this.orders = orders;
  }

  /** Looks at each run that has changed since the last call. */
  public void look() {
    List<RunState> all = StoredRun.all(runs.partitions().get(0));
    seen.keySet().retainAll(all.stream().map(RunState::getRun).collect(Collectors.toSet()));
    for (RunState state : all) {
      if ((keepBytes > 0 || state.getPhase() == Phase.RUNNING)
          && !state.equals(seen.get(state.getRun()))) {
        try {
          if (trim(runs.open(state.getRun()))) {
            seen.put(state.getRun(), state);
          }
        } catch (NoSuchRunException | TooLargeException e) {
          LoggerFactory.getLogger(Trimmer.class)
              .info("could not trim the run '{}'", state.getRun(), e);
        }
      }
    }
  }

  /** Gives false if the run needs another look even if it does not change. */
  private boolean trim(RunView run) {
    List<StoredRun> parts =
        runs.partitions().stream().map(store -> new StoredRun(store, run.name())).toList();
    long[] started =
        parts.stream()
            .mapToLong(
                part ->
                    part.state()
                        .orElseThrow(() -> new NoSuchRunException(run.name()))
                        .getStartedMs())
            .toArray();
    long dropBefore = keepBytes == 0 ? Scope.EARLIEST : dropBefore(parts, run);
    boolean drops = dropBefore > run.detailFrom();
    long until = drops ? dropBefore : run.isRunning() ? worthStoringUntil(run) : Scope.EARLIEST;
    if (until > RivalWaits.storedUntil(run)) {
      RivalWaits.forStoring(
          run,
          until,
          CALLS_PER_ORDER,
          stretch -> {
            if (drops || !stretch.waits().isEmpty()) {
              orders.send(run.name(), Map.of(0, new Trim(started[0], stretch, 0)));
            }
          });
    }
    if (drops && RivalWaits.storedUntil(run) >= dropBefore) {
      Map<Integer, Trim> each = new HashMap<>();
      for (int part = 0; part < started.length; part++) {
        each.put(part, new Trim(started[part], null, dropBefore));
      }
      orders.send(run.name(), each);
    }
    return !drops && (!run.isRunning() || run.state().getPhase() == Phase.RUNNING);
  }

  /** The time before which detail must go for the rest to fit; the earliest if it all fits. */
  private long dropBefore(List<StoredRun> parts, RunView run) {
    NavigableMap<Long, Long> bytesByEnd = new TreeMap<>();
    parts.forEach(
        part -> part.forEachDetailPage((last, bytes) -> bytesByEnd.merge(last, bytes, Long::sum)));
    long room = keepBytes / DISK_PER_PAGE;
    long bytes = sum(bytesByEnd);
    if (bytes <= room) {
      return Scope.EARLIEST;
    }
    long safe = run.isRunning() ? finalUntil(run) : Scope.LATEST;
    // A send that is never received must not keep all that comes after it.
    long limit =
        sum(bytesByEnd.tailMap(safe, true)) > Math.max(room, MOST_UNSETTLED_BYTES)
            ? run.reached()
            : safe;
    long last = Scope.EARLIEST;
    while (bytes > KEPT_AFTER_DROP * room) {
      last = bytesByEnd.firstKey();
      bytes -= bytesByEnd.pollFirstEntry().getValue();
    }
    // A round time, since users are told it.
    long unit = Scope.roundWidth(Math.max(1, run.end() - last));
    return Math.min(Math.floorDiv(limit, unit), Math.floorDiv(last, unit) + 1) * unit;
  }

  private static long sum(Map<Long, Long> bytes) {
    return bytes.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Queries settle the recent rival waits themselves. */
  private static long worthStoringUntil(RunView run) {
    long stored = RivalWaits.storedUntil(run);
    long recent = run.recent().from();
    return recent > stored && !run.pages(Fact.RIVAL_WAITS, Query.between(stored, recent)).isEmpty()
        ? Math.min(recent, finalUntil(run))
        : Scope.EARLIEST;
  }

  /**
   * The calls that were entered before this have all their waits. A message that is on its way may
   * still show that its sender waited.
   */
  private static long finalUntil(RunView run) {
    long[] until = {run.reached()};
    run.provisional(
        Fact.UNMATCHED,
        ends -> until[0] = Math.min(until[0], Span.of(Fact.UNMATCHED, ends).first()));
    long longest = 0;
    for (Activity.Rank rank : Activity.of(run).mpiRanks()) {
      // The waits of a rank's latest call may come only with its next.
      if (!rank.finalized && rank.destroyed == Values.UNKNOWN) {
        until[0] =
            Math.min(until[0], rank.openSite == Values.NONE ? rank.lastSeen : rank.openSince);
      }
      longest = Math.max(longest, rank.longestMpi);
    }
    return until[0] - longest;
  }
}
