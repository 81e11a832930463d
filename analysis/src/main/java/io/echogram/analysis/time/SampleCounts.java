package io.echogram.analysis.time;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.measure.time.Samples;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.Site;
import io.echogram.schemas.rows.Rows;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How many samples the times of sampled functions rest on, and the lines that the samples found.
 * The rank NONE stands for all together.
 */
public final class SampleCounts {
  /** With fewer, chance alone often moves a time by more than a fifth. */
  private static final int ENOUGH = 25;

  /** What a sample of a running thread counts for beside blocked time, in choosing a line. */
  private static final long SAMPLE_NS = 5_000_000;

  /**
   * The samples in a function and in all that it calls.
   *
   * @param samples UNKNOWN if there are none in the range at all
   * @param blocked the time for which they found the thread blocked, which is measured
   */
  public record Count(long samples, long blocked) {
    static final Count NOTHING = new Count(0, 0);
    static final Count UNSAMPLED = new Count(Values.UNKNOWN, 0);

    Count plus(Count more) {
      return samples == Values.UNKNOWN
          ? this
          : new Count(samples + more.samples, blocked + more.blocked);
    }

    /** Why the time of a sampled function is in doubt, as a sentence; null if it is not. */
    public @Nullable String doubt(long time) {
      if (samples == Values.UNKNOWN) {
        return "No stack was sampled, so it has only the time in and between the MPI calls that it makes.";
      }
      return samples >= ENOUGH || 2 * blocked > time
          ? null
          : samples == 0
              ? "No sample fell in it, so its time outside MPI is rough."
              : "Its time outside MPI rests on only %s, and is rough."
                  .formatted(samples == 1 ? "1 sample" : samples + " samples");
    }
  }

  private record Function(int rank, String name) {}

  private record Node(int rank, int site, long callers) {}

  private final Catalog names;
  private final Set<String> sampled = new HashSet<>();
  private final Map<Function, Count> byFunction = new HashMap<>();
  private final Map<Node, Count> byNode = new HashMap<>();
  private final Map<Function, Map<String, Long>> lines = new HashMap<>();

  private SampleCounts(RunView run, Query range) {
    names = run.catalog();
    names.sites().stream().filter(Site::getSampled).map(Site::getFunction).forEach(sampled::add);
    sampled.remove(Callers.COMPUTING);
    Rows cells = run.cells(Samples.MEASURE, range).rows();
    for (int cell = 0; cell < cells.size(); cell++) {
      if (cells.get(cell, Samples.SITE) != NONE) {
        add(cells, cell, CallPaths.of(run));
      }
    }
  }

  /** For the query's range, and all ranks. */
  public static SampleCounts of(RunView run, Query query) {
    return query.rangeOnly().isWholeRun()
        ? run.once(SampleCounts.class, whole -> new SampleCounts(whole, Query.ALL))
        : new SampleCounts(run, query.rangeOnly());
  }

  public Count in(int rank, String function) {
    return orNothing(byFunction.get(new Function(rank, function)));
  }

  public boolean isSampled(String function) {
    return sampled.contains(function);
  }

  /** Why a time that is laid to a function is rough; null if it is not, or if it was timed. */
  public @Nullable String doubt(int rank, String function, long time) {
    return isSampled(function) ? in(rank, function).doubt(time) : null;
  }

  Count in(int rank, int site, long callers) {
    return orNothing(byNode.get(new Node(rank, site, callers)));
  }

  /**
   * The line of a function's own that most of its samples found; otherwise the one that is given.
   */
  public @Nullable String line(int rank, String function, @Nullable String otherwise) {
    Map<String, Long> own = lines.get(new Function(rank, function));
    return own == null
        ? otherwise
        : Collections.max(own.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  /** For a sampled function of the program's own, that line; for any other site, its source. */
  public @Nullable String line(int rank, int site) {
    return names.isSampled(site) && names.library(site) == null
        ? line(rank, String.valueOf(names.function(site)), names.source(site))
        : names.source(site);
  }

  private Count orNothing(@Nullable Count count) {
    return count != null ? count : byNode.isEmpty() ? Count.UNSAMPLED : Count.NOTHING;
  }

  private void add(Rows cells, int cell, CallPaths paths) {
    int rank = cells.id(cell, Samples.RANK);
    int site = cells.id(cell, Samples.SITE);
    Count count = new Count(cells.get(cell, Samples.COUNT), cells.get(cell, Samples.BLOCKED));
    Set<String> functions = new HashSet<>();
    for (CallPaths.Frame frame : paths.frames(site, cells.get(cell, Samples.CALLERS))) {
      byNode.merge(new Node(rank, frame.site(), frame.callers()), count, Count::plus);
      functions.add(String.valueOf(names.function(frame.site())));
    }
    String line =
        names.library(site) != null
            ? names.source(site)
            : names.text(cells.get(cell, Samples.LINE));
    for (int whose : List.of(rank, NONE)) {
      functions.forEach(name -> byFunction.merge(new Function(whose, name), count, Count::plus));
      if (line != null && names.isSampled(site)) {
        lines
            .computeIfAbsent(new Function(whose, names.charged(site)), first -> new TreeMap<>())
            .merge(line, count.samples * SAMPLE_NS + count.blocked, Long::sum);
      }
    }
  }
}
