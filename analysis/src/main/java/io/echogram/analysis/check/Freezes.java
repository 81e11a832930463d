package io.echogram.analysis.check;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.check.Stall.Stop;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.Feed;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Span;
import io.echogram.schemas.RecorderKind.Feature;
import io.echogram.schemas.Steps;
import io.echogram.schemas.Usage;
import io.echogram.schemas.rows.PauseRow;
import io.echogram.schemas.rows.ReadingRow;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * When whole processes of a real job did not run, as under SIGSTOP: even the collector's readings
 * stop then. Nothing else tells such a rank from those that wait for it in the same collective.
 */
final class Freezes {
  private final Map<Integer, List<Span>> byRank = new HashMap<>();

  Freezes(RunView run) {
    if (!run.catalog().records(Feature.BLOCKED_CALLS)) {
      return;
    }
    run.forEach(
        Fact.PAUSES,
        Query.ALL,
        PauseRow::new,
        row -> {
          if (row.lane() == NONE) {
            add(row.rank(), row.start(), row.end());
          }
        });
    long now = Feed.now(run);
    Consumer<Rows> latest =
        rows -> {
          for (ReadingRow row = new ReadingRow(rows); row.next(); ) {
            if ((run.isRunning() || row.end() == now)
                && now - row.start() >= Steps.FROZEN_NS
                && run.catalog().variables().get(row.variable()).getName().equals(Usage.MEMORY)) {
              add(row.container(), row.start(), now);
            }
          }
        };
    if (run.isRunning()) {
      run.provisional(Fact.READINGS, latest);
    } else {
      run.scan(Fact.READINGS, Query.between(now, now + 1), latest);
    }
  }

  /** Whether a rank was frozen for most of a stop. */
  boolean covers(Stop stop) {
    return byRank.getOrDefault(stop.rank(), List.of()).stream()
        .anyMatch(
            span ->
                Math.min(span.last(), stop.end()) - Math.max(span.first(), stop.start())
                    >= (stop.end() - stop.start()) / 2);
  }

  private void add(int rank, long start, long end) {
    byRank.computeIfAbsent(rank, first -> new ArrayList<>()).add(new Span(start, end));
  }
}
