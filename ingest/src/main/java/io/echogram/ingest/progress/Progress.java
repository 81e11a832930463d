package io.echogram.ingest.progress;

import io.echogram.schemas.Callers;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Steps;
import io.echogram.schemas.Usage;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.Site;
import io.echogram.schemas.rows.Layout;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows the threads and the memory of all the ranks of one trace. */
public final class Progress {
  private final Sites sites;
  private final RowSink rows;
  private final List<ThreadProgress> threads = new ArrayList<>();
  private final Map<Integer, MemoryTrend> memories = new LinkedHashMap<>();
  private int ranks;

  /**
   * @param marker the function, block or {@code FILE:LINE} that marks a step, if the user has named
   *     one
   */
  public Progress(@Nullable String marker, RowSink rows) {
    sites = new Sites(marker);
    this.rows = rows;
  }

  /** Takes the site with the next id. */
  public void addSite(Site site, MpiCall call) {
    sites.add(site, call);
  }

  /** Counts a rank of the job. */
  public void addRank() {
    ranks++;
  }

  /**
   * Takes the lane with the next id.
   *
   * @param first whether it is its rank's first
   */
  public ThreadProgress addLane(int rank, boolean first) {
    threads.add(
        new ThreadProgress(new ThreadClock(rank, threads.size(), sites, rows), first, ranks));
    return threads.get(threads.size() - 1);
  }

  /**
   * Takes a reading of any variable.
   *
   * @param value a level, or a counter's increase
   */
  public void reading(String variable, int rank, int lane, long time, double value) {
    switch (variable) {
      case Usage.MEMORY -> {
        noteFreeze(rank, memory(rank).lastReading(), time);
        memory(rank).resident(time, (long) value);
      }
      case Usage.MEMORY_LEFT -> memory(rank).left((long) value);
      case Usage.STARVED_TIME -> {
        if (lane != Values.NONE) {
          threads.get(lane).starved((long) (value * 1e9));
        }
      }
      default -> {}
    }
  }

  /** Writes all that is held back. */
  public void finish() {
    threads.forEach(ThreadProgress::finish);
    memories.values().forEach(MemoryTrend::flush);
  }

  private void noteFreeze(int rank, long lastReading, long now) {
    if (lastReading != Values.UNKNOWN && now - lastReading >= Steps.FROZEN_NS) {
      long[] pause = {
        rank, Values.NONE, lastReading, now, Values.NONE, Callers.TOP, 0, Values.UNKNOWN
      };
      rows.add(Layout.PAUSES, rank, pause);
    }
  }

  private MemoryTrend memory(int rank) {
    return memories.computeIfAbsent(rank, first -> new MemoryTrend(rank, rows));
  }
}
