package io.echogram.server.runs;

import io.echogram.analysis.run.NoSuchRunException;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.processor.store.Runs;
import io.echogram.schemas.Labels;
import io.echogram.schemas.NaturalOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps what the run list shows of each run. Findings can take seconds, so one thread works them
 * out, once for a finished run and now and then for a running one, and those who ask wait only so
 * long.
 */
public final class Overviews {
  /** A running run's findings get at most one part in so many of the time. */
  private static final int REST_PER_WORK = 10;

  private static final long LEAST_REST_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** A name can be used again after its run is deleted. */
  private record Identity(String run, long created, boolean running, long detailFrom) {
    static Identity of(RunView run) {
      return new Identity(
          run.name(), run.created(), run.isRunning(), run.isRunning() ? 0 : run.detailFrom());
    }
  }

  private static final class Entry {
    final Identity identity;
    volatile @Nullable Summary summary;
    volatile @Nullable Verdict verdict;
    volatile long restUntil = System.nanoTime();
    CompletableFuture<Void> working = CompletableFuture.completedFuture(null);

    Entry(Identity identity) {
      this.identity = identity;
    }
  }

  private record Asked(RunView run, Entry entry) {}

  private final Runs runs;
  private final Map<String, Entry> entries = new ConcurrentHashMap<>();
  private final Executor worker =
      new ThreadPoolExecutor(
          0, 1, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), Overviews::daemon);

  public Overviews(Runs runs) {
    this.runs = runs;
  }

  /** Every run that has some labels, in natural order. */
  public List<RunView> runs(Map<String, String> labels) {
    List<RunView> all = runs.all();
    entries.keySet().retainAll(all.stream().map(RunView::name).collect(Collectors.toSet()));
    return all.stream()
        .filter(run -> Labels.match(run.state().getLabels(), labels))
        .sorted(Comparator.comparing(RunView::name, NaturalOrder::compare))
        .toList();
  }

  /** Leaves out those that are deleted meanwhile. */
  public List<Overview> of(List<RunView> some, Duration patience) {
    List<Overview> all = new ArrayList<>();
    for (Asked asked : ask(some, patience)) {
      RunView run = asked.run();
      try {
        Verdict verdict = asked.entry().verdict;
        if (verdict == null) {
          // Or else a deletion would pass for findings that are not counted yet.
          run.requirePresent();
        }
        all.add(Overview.of(run, summary(run, asked.entry()), verdict));
      } catch (NoSuchRunException deleted) {
        entries.remove(run.name());
      }
    }
    return all;
  }

  public Overview of(RunView run, Duration patience) {
    return of(List.of(run), patience).stream()
        .findFirst()
        .orElseThrow(() -> new NoSuchRunException(run.name()));
  }

  /** The latest that have been worked out, by the run's name. */
  public Map<String, Verdict> verdicts(List<RunView> some, Duration patience) {
    Map<String, Verdict> verdicts = new HashMap<>();
    for (Asked asked : ask(some, patience)) {
      verdicts.compute(asked.run().name(), (name, none) -> asked.entry().verdict);
    }
    return verdicts;
  }

  public Summary summary(RunView run) {
    return summary(run, entry(run));
  }

  private static Summary summary(RunView run, Entry entry) {
    Summary known = run.isRunning() ? null : entry.summary;
    known = known == null ? Summary.of(run) : known;
    entry.summary = known;
    return known;
  }

  /** Waits a while for the findings of those runs that still exist. */
  private List<Asked> ask(List<RunView> some, Duration patience) {
    List<Asked> asked = new ArrayList<>();
    for (RunView run : some) {
      try {
        asked.add(new Asked(run, entry(run)));
      } catch (NoSuchRunException deleted) {
        entries.remove(run.name());
      }
    }
    CompletableFuture.allOf(
            asked.stream().map(each -> refresh(each.entry())).toArray(CompletableFuture[]::new))
        .completeOnTimeout(null, patience.toNanos(), TimeUnit.NANOSECONDS)
        .join();
    return asked;
  }

  /** This reads the stores, so it throws for a run that has been deleted. */
  private Entry entry(RunView run) {
    Identity identity = Identity.of(run);
    return entries.compute(
        run.name(),
        (name, known) ->
            known != null && known.identity.equals(identity) ? known : new Entry(identity));
  }

  private CompletableFuture<Void> refresh(Entry entry) {
    synchronized (entry) {
      if (entry.working.isDone()
          && (entry.verdict == null || entry.identity.running())
          && System.nanoTime() - entry.restUntil >= 0) {
        entry.working = CompletableFuture.runAsync(() -> work(entry), worker);
      }
      return entry.working;
    }
  }

  /** With a view of its own, since that of a running run is for one thread. */
  private void work(Entry entry) {
    Identity identity = entry.identity;
    long start = System.nanoTime();
    try {
      entry.verdict = Verdict.of(runs.reopen(identity.run(), identity.created()));
    } catch (RuntimeException | OutOfMemoryError e) {
      LoggerFactory.getLogger(Overviews.class)
          .info("no findings of the run '{}'", identity.run(), e);
    }
    entry.restUntil =
        System.nanoTime() + Math.max(LEAST_REST_NANOS, REST_PER_WORK * (System.nanoTime() - start));
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "echogram-findings");
    thread.setDaemon(true);
    return thread;
  }
}
