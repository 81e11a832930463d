package io.echogram.analysis.check;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import com.carrotsearch.hppc.IntLongHashMap;
import io.echogram.analysis.check.Stall.Outcome;
import io.echogram.analysis.check.Stall.Stop;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.progress.LongWaits;
import io.echogram.analysis.progress.MainLoop;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Feed;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.OpenCall;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.RecorderKind.Feature;
import io.echogram.schemas.Steps;
import io.echogram.schemas.anomaly.CollectorAnomalies;
import io.echogram.schemas.rows.PauseRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds where ranks have stopped advancing for some tens of their steps, and whom they wait for. A
 * stall that is over has left a pause of each rank; one that lasts shows in their latest calls.
 */
final class Stalls {
  private final RunView run;
  private final Catalog names;
  private final Activity activity;
  private final MainLoop loops;

  Stalls(RunView run) {
    this.run = run;
    names = run.catalog();
    activity = Activity.of(run);
    loops = MainLoop.of(run);
  }

  /** The stall that the run is in, or has ended in. */
  Optional<Incident> last() {
    if (run.isRunning()
        ? !FeedProblems.isSteady(run) || isPartlyRecorded()
        : run.state().getAbandoned()) {
      return Optional.empty();
    }
    List<Activity.Rank> active =
        activity.mpiRanks().stream()
            .filter(
                rank -> rank.destroyed == UNKNOWN && !rank.finalized && rank.advanced != UNKNOWN)
            .toList();
    return inTraceTime(active).or(() -> inRealTime(active));
  }

  /** Those that the run has recovered from. */
  List<Incident> past() {
    List<Stop> pauses = new ArrayList<>();
    // The pauses that are too long for their loop, with its usual step then.
    Map<Stop, Long> tooLong = new HashMap<>();
    run.forEach(
        Fact.PAUSES,
        Query.ALL,
        PauseRow::new,
        row -> {
          Activity.Rank rank = activity.rank(row.rank());
          MainLoop.OfRank loop = loops.ofRank(row.rank());
          // Of several threads, one may well be idle. Start-up takes as long as it needs.
          if (loop != null
              ? row.lane() == loop.lane() && row.start() >= loop.first()
              : rank != null && !rank.threaded && row.lane() != NONE) {
            Stop stop =
                new Stop(
                    row.rank(), row.start(), row.end(), row.site(), row.callers(), row.inMpi());
            pauses.add(stop);
            if (loop != null
                && (row.usual() != UNKNOWN
                    || row.end() - row.start() >= Steps.stallAfter(loop.meanStep()))) {
              tooLong.put(stop, row.usual() == UNKNOWN ? loop.meanStep() : row.usual());
            }
          }
        });
    List<Incident> found = new ArrayList<>();
    for (List<Stop> stops : Incidents.overlapping(pauses.stream(), Stop::start, Stop::end)) {
      stops.sort(Comparator.comparing(Stop::rank, names::compare));
      boolean all = stops.stream().map(Stop::rank).distinct().count() == activity.mpiRanks().size();
      boolean waited =
          stops.stream().anyMatch(stop -> stop.inMpi() && kind(stop) != MpiCall.Kind.FINALIZE);
      boolean stalled =
          loops.median() == null
              ? all && waited && isRealJob()
              : stops.stream()
                  .filter(stop -> tooLong.containsKey(stop) && (all || !isIdle(stop)))
                  .anyMatch(stop -> waited || isFollowedByStep(stop));
      if (stalled) {
        List<Stop> outside = stops.stream().filter(stop -> !stop.inMpi()).toList();
        // A rank in collective I/O may only have waited for one that had not come to it.
        List<Stop> elsewhere =
            outside.stream().filter(stop -> kind(stop) != MpiCall.Kind.COLLECTIVE).toList();
        List<Stop> culprits =
            outside.isEmpty() ? withoutWaits(stops) : elsewhere.isEmpty() ? outside : elsewhere;
        long usual =
            stops.stream()
                .mapToLong(stop -> tooLong.getOrDefault(stop, UNKNOWN))
                .max()
                .orElseThrow();
        found.add(stall(stops, culprits, all, usual).incident(run, Outcome.OVER, ""));
      }
    }
    return found;
  }

  private Optional<Incident> inTraceTime(List<Activity.Rank> active) {
    long now = Feed.now(run);
    long shortest =
        active.stream()
            .filter(rank -> now - rank.advanced >= limit(rank.id))
            .mapToLong(rank -> limit(rank.id))
            .min()
            .orElse(UNKNOWN);
    if (shortest == UNKNOWN) {
      return Optional.empty();
    }
    // The ranks stop within a step or two of each other.
    List<Stop> stops =
        stops(active.stream().filter(rank -> now - rank.advanced >= shortest / 2).toList(), now);
    boolean all = stops.size() == active.size();
    boolean stalled =
        (all
                && loops.median() == null
                && isRealJob()
                && (run.isRunning() || stops.stream().anyMatch(Stop::inMpi)))
            || stops.stream()
                .filter(stop -> loops.ofRank(stop.rank()) != null && (all || !isIdle(stop)))
                .anyMatch(stop -> now - stop.start() >= limit(stop.rank()));
    if (!stalled) {
      return Optional.empty();
    }
    Blocked blocked = new Blocked(run);
    Stall stall = stall(stops, awaited(stops, blocked), all, usualStep(loops.median()));
    return Optional.of(
        stall.incident(
            run, run.isRunning() ? Outcome.ONGOING : Outcome.ENDED_THE_RUN, needs(stall, blocked)));
  }

  /** The clock of a simulation that hangs stands still too. */
  private Optional<Incident> inRealTime(List<Activity.Rank> active) {
    MainLoop.OfRank loop = loops.median();
    long lastMs = run.state().getUpdatedMs();
    long realStep = loop == null ? UNKNOWN : (lastMs - run.created()) * 1_000_000 / loop.steps();
    long silentMs = System.currentTimeMillis() - lastMs;
    if (!run.isRunning()
        || active.isEmpty()
        || Feed.now(run) > run.end()
        || silentMs * 1_000_000 < Steps.stallAfter(realStep)) {
      return Optional.empty();
    }
    List<Stop> stops = stops(active, run.end());
    Blocked blocked = new Blocked(run);
    Stall stall = stall(stops, awaited(stops, blocked), true, usualStep(loops.median()));
    String when = "No rank has advanced for " + silentMs / 1000 + " s of real time";
    Finding finding = stall.finding(run, when, Outcome.ONGOING, needs(stall, blocked));
    return Optional.of(new Incident(finding, run.end(), run.end(), true));
  }

  /**
   * @param free the ranks that seem to wait for nobody
   */
  private Stall stall(List<Stop> stops, List<Stop> free, boolean all, long usualStep) {
    List<Stop> frozen =
        stops.stream().filter(run.once(Freezes.class, Freezes::new)::covers).toList();
    List<Stop> culprits = frozen.isEmpty() ? free : frozen;
    return new Stall(
        stops,
        all && culprits.size() == stops.size() && stops.size() > 1 ? List.of() : culprits,
        !frozen.isEmpty(),
        all,
        usualStep);
  }

  private List<Stop> stops(List<Activity.Rank> ranks, long now) {
    Map<Integer, Map<Integer, OpenCall>> open = OpenCall.byRankAndLane(run);
    List<Stop> stops = new ArrayList<>();
    for (Activity.Rank rank : ranks) {
      OpenCall call = OpenCall.of(rank, open);
      if (rank.openSite == NONE && rank.polled > now - (now - rank.advanced) / 2) {
        stops.add(new Stop(rank.id, rank.advanced, now, rank.pollSite, UNKNOWN, true));
      } else {
        int site = call == null ? rank.openSite : call.site();
        boolean inMpi = rank.openSite != NONE && !names.call(rank.openSite).isOnFile();
        stops.add(
            new Stop(
                rank.id, rank.advanced, now, site, call == null ? UNKNOWN : call.callers(), inMpi));
      }
    }
    return stops;
  }

  /**
   * The ranks that wait for nobody: those outside MPI, or else those in a call that has all it
   * needs. Among them, those that another is known to wait for.
   */
  private List<Stop> awaited(List<Stop> stops, Blocked blocked) {
    List<Stop> free = stops.stream().filter(stop -> !stop.inMpi()).toList();
    if (free.isEmpty() && names.records(Feature.BLOCKED_CALLS)) {
      free =
          stops.stream()
              .filter(stop -> !kind(stop).isPoll() && blocked.lacksNothing(stop.rank()))
              .toList();
    }
    Set<Integer> wanted =
        stops.stream()
            .flatMap(stop -> blocked.waitsFor(stop.rank()).stream())
            .collect(Collectors.toSet());
    List<Stop> both = free.stream().filter(stop -> wanted.contains(stop.rank())).toList();
    return both.isEmpty() ? free : both;
  }

  /** Of ranks that were all in MPI, those that did not wait for another. */
  private List<Stop> withoutWaits(List<Stop> stops) {
    long start = stops.stream().mapToLong(Stop::start).max().orElseThrow();
    long end = stops.stream().mapToLong(Stop::end).min().orElseThrow();
    IntLongHashMap waited = new IntLongHashMap();
    run.unmerged(
        LongWaits.MEASURE,
        Query.ALL,
        (rows, row) -> {
          long from = Math.max(start, rows.get(row, LongWaits.START));
          long to = Math.min(end, rows.get(row, LongWaits.END));
          waited.addTo(rows.id(row, LongWaits.RANK), Math.max(0, to - from));
        });
    return stops.stream().filter(stop -> waited.get(stop.rank()) < (end - start) / 2).toList();
  }

  private String needs(Stall stall, Blocked blocked) {
    Set<Integer> waiting = stall.stops().stream().map(Stop::rank).collect(Collectors.toSet());
    stall.culprits().forEach(culprit -> waiting.remove(culprit.rank()));
    return blocked.needs(
        activity.inCalls().stream().filter(rank -> waiting.contains(rank.id)).toList());
  }

  /** A rank that is done before the others waits in a collective, or in MPI_Finalize. */
  private boolean isIdle(Stop stop) {
    return stop.inMpi()
        && (kind(stop) == MpiCall.Kind.COLLECTIVE || kind(stop) == MpiCall.Kind.FINALIZE);
  }

  /** What follows the last step, such as the final output, takes as long as it needs. */
  private boolean isFollowedByStep(Stop stop) {
    MainLoop.OfRank loop = loops.ofRank(stop.rank());
    return loop != null && loop.last() >= stop.end();
  }

  private long limit(int rank) {
    return Steps.stallAfter(usualStep(loops.ofRank(rank)));
  }

  private static long usualStep(MainLoop.@Nullable OfRank loop) {
    return loop == null ? UNKNOWN : loop.usualStep();
  }

  private MpiCall.Kind kind(Stop stop) {
    return names.call(stop.site()).kind();
  }

  private boolean isPartlyRecorded() {
    return run.state().getAnomalies().stream()
        .anyMatch(each -> each.getKind().equals(CollectorAnomalies.RECORDING_STOPPED.kind()));
  }

  private boolean isRealJob() {
    return names.records(Feature.BLOCKED_CALLS);
  }
}
