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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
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

  /** A name can be used again after its run is deleted. */
  private record Identity(String run, long startedMs) {}

  private final Runs runs;
  private Map<Identity, Summary> finished = Map.of();

  Reader(Runs runs) {
    this.runs = runs;
  }

  Reading read() {
    long now = System.nanoTime();
    List<RunView> latestFirst = new ArrayList<>(runs.all());
    latestFirst.sort(Comparator.comparingLong(run -> -run.state().getUpdatedMs()));
    Map<Identity, Summary> stillThere = new HashMap<>();
    List<Summary> summaries = new ArrayList<>();
    List<Watched> watched = new ArrayList<>();
    for (RunView run : latestFirst) {
      try {
        Identity identity = new Identity(run.name(), run.state().getStartedMs());
        Summary known = finished.get(identity);
        Summary summary = known != null ? known : Summary.of(run);
        if (!run.isRunning()) {
          stillThere.put(identity, summary);
        } else if (watched.size() < MOST_RUNS) {
          watched.add(new Watched(summary, busiestLinks(run)));
        }
        summaries.add(summary);
      } catch (NoSuchRunException e) {
        // It was deleted meanwhile.
      }
    }
    finished = stillThere;
    return new Reading(now, runs.rejectedRecords(), summaries, watched);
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
