package io.echogram.server.monitor;

import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.measure.message.Traffic;
import io.echogram.analysis.run.NoSuchRunException;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.analysis.run.Summary;
import io.echogram.processor.store.Runs;
import io.echogram.server.monitor.Reading.Link;
import io.echogram.server.monitor.Reading.Watched;
import io.echogram.server.runs.Overviews;
import io.echogram.server.runs.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;

/** Takes readings of the stores, one at a time. */
final class Reader {
  // These cap the series, as docs/feeds.md promises.
  private static final int MOST_RUNS = 20;
  private static final int MOST_LINKS = 10;

  private static final Comparator<Link> LOAD =
      Comparator.comparingLong(Link::bytes).thenComparingLong(Link::messages);

  private static final Duration RECENT = Duration.ofHours(1);
  private static final Duration PATIENCE = Duration.ofMillis(500);

  private final Runs runs;
  private final Overviews overviews;

  Reader(Runs runs, Overviews overviews) {
    this.overviews = overviews;
    this.runs = runs;
  }

  Reading read() {
    long now = System.nanoTime();
    List<RunView> latestFirst = new ArrayList<>(overviews.runs(Map.of()));
    latestFirst.sort(Comparator.comparingLong(run -> -run.state().getUpdatedMs()));

    List<Summary> summaries = new ArrayList<>();
    List<Watched> watched = new ArrayList<>();
    for (RunView run : latestFirst) {
      try {
        Summary summary = overviews.summary(run);
        if (run.isRunning() && watched.size() < MOST_RUNS) {
          watched.add(new Watched(summary, Health.of(run), busiestLinks(run)));
        }
        summaries.add(summary);
      } catch (NoSuchRunException e) {
        // It was deleted meanwhile.
      }
    }
    return new Reading(now, runs.rejectedRecords(), summaries, watched, verdicts(latestFirst));
  }

  /** Those that run come first: one that hangs has had no event for longest. */
  private Map<String, Verdict> verdicts(List<RunView> latestFirst) {
    long since = System.currentTimeMillis() - RECENT.toMillis();
    List<RunView> recent =
        latestFirst.stream()
            .filter(run -> run.isRunning() || run.state().getUpdatedMs() >= since)
            .sorted(Comparator.comparing(run -> !run.isRunning()))
            .limit(MOST_RUNS)
            .toList();
    return overviews.verdicts(recent, PATIENCE);
  }

  private static List<Link> busiestLinks(RunView run) {
    PriorityQueue<Link> busiest = new PriorityQueue<>(LOAD);
    run.slices(
        Latencies.BY_LINK,
        Query.ALL,
        Slice.Filter.ALL,
        cells -> {
          for (Traffic link = new Traffic(Latencies.BY_LINK, cells); link.next(); ) {
            busiest.add(
                new Link(
                    Objects.requireNonNull(run.catalog().name(link.key(0))),
                    Objects.requireNonNull(run.catalog().name(link.key(1))),
                    link.messages(),
                    link.bytes(),
                    link.percentile(99) / 1e9));
            if (busiest.size() > MOST_LINKS) {
              busiest.remove();
            }
          }
        });
    return List.copyOf(busiest);
  }
}
