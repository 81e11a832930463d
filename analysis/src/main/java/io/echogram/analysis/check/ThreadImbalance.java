package io.echogram.analysis.check;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Folders;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.IdleThreads;
import io.echogram.analysis.time.TimeSplit;
import io.echogram.schemas.Durations;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.TimeCategory;
import java.util.List;
import java.util.stream.Collectors;

/** Finds the parallel region, the lock or the serial code that leaves threads without work. */
final class ThreadImbalance {
  private static final double UNBALANCED = 0.85;

  /** Of the run's time. */
  private static final double COSTLY = 0.05;

  private static final int MOST_LISTED = 3;

  private final Catalog names;

  private ThreadImbalance(Catalog names) {
    this.names = names;
  }

  static void check(RunView run, Query range, TimeSplit split, List<Finding> findings) {
    if (!(split.threadEfficiency() < UNBALANCED)) {
      return;
    }
    IdleThreads idle = new IdleThreads(run, range, split);
    if (idle.gain() > COSTLY * (double) split.working()) {
      findings.add(new ThreadImbalance(run.catalog()).describe(idle, split));
    }
  }

  private Finding describe(IdleThreads idle, TimeSplit split) {
    List<IdleThreads.Cause> causes = idle.causes();
    IdleThreads.Cause top = causes.get(0);
    String others =
        causes.stream()
            .skip(1)
            .limit(MOST_LISTED)
            .filter(cause -> cause.idle() > COSTLY * (double) top.idle())
            .map(cause -> Durations.describe(cause.idle()) + " " + place(cause))
            .collect(Collectors.joining("; "));
    return FindingKind.THREAD_IMBALANCE
        .finding(
            "Threads idle for %s %s. Keeping them at work there could save %s (%s)."
                .formatted(
                    Durations.describe(top.idle()),
                    place(top),
                    Durations.describe(top.gain()),
                    Phrases.percent((double) top.gain() / (double) split.working())),
            "The threads work for %s of the time that their ranks compute.%s"
                .formatted(
                    Phrases.percent(split.threadEfficiency()),
                    others.isEmpty()
                        ? ""
                        : " They also idle for %s. With no idling at all, the run could save %s."
                            .formatted(others, Durations.describe(idle.gain()))),
            nextStep(top),
            (double) idle.gain() / (double) split.working())
        .at(names.name(top.rank()), names.source(top.site()));
  }

  private String place(IdleThreads.Cause cause) {
    int site = cause.site();
    if (site == Values.NONE) {
      return "while the main thread works alone";
    }
    String function = String.valueOf(names.function(site));
    String source = names.source(site);
    String line = source == null ? "" : " (" + Folders.omit(source) + ")";
    String caller = names.sites().get(site).getCaller();
    String within = (caller == null ? "" : " in " + caller) + line;
    if (function.equals(TimeCategory.SERIAL)) {
      return "during the serial code before the parallel region" + within;
    }
    if (cause.serial()) {
      return "during serial code, of which the largest part is " + function + line;
    }
    return function.startsWith(TimeCategory.REGION_END)
        ? "at the end of the parallel region" + within
        : "in " + Folders.omitInText(function) + within;
  }

  private String nextStep(IdleThreads.Cause cause) {
    String function = String.valueOf(names.function(cause.site()));
    if (cause.serial()) {
      return "Run that code on all threads, or use fewer threads and more ranks.";
    }
    if (TimeCategory.isLock(function)) {
      return "Hold the lock for less time, or give each thread data of its own.";
    }
    return TimeCategory.isOpenMp(function)
        ? "Share the work evenly between the threads, as with schedule(dynamic), or use fewer threads and more ranks."
        : "Share the work evenly between the threads, or use fewer of them.";
  }
}
