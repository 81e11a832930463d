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
    volatile @Nullable Summary summary;
    volatile @Nullable Verdict verdict;
    volatile long restUntil = System.nanoTime();
    CompletableFuture<Void> working = CompletableFuture.completedFuture(null);
  }

  private final Runs runs;
  private final Map<String, Map.Entry<Identity, Entry>> entries = new ConcurrentHashMap<>();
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
    CompletableFuture.allOf(some.stream().map(this::refresh).toArray(CompletableFuture[]::new))
        .completeOnTimeout(null, patience.toNanos(), TimeUnit.NANOSECONDS)
        .join();
    List<Overview> all = new ArrayList<>();
    for (RunView run : some) {
      try {
        Verdict verdict = verdict(run);
        if (verdict == null) {
          // Or else a deletion would pass for findings that are not counted yet.
          run.requirePresent();
        }
        all.add(Overview.of(run, summary(run), verdict));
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

  public Summary summary(RunView run) {
    Entry entry = entry(run);
    Summary known = run.isRunning() ? null : entry.summary;
    known = known == null ? Summary.of(run) : known;
    entry.summary = known;
    return known;
  }

  /** The latest that has been worked out, if any. */
  public @Nullable Verdict verdict(RunView run) {
    return entry(run).verdict;
  }

  private Entry entry(RunView run) {
    Identity identity = Identity.of(run);
    return entries
        .compute(
            run.name(),
            (name, known) ->
                known != null && known.getKey().equals(identity)
                    ? known
                    : Map.entry(identity, new Entry()))
        .getValue();
  }

  private CompletableFuture<Void> refresh(RunView run) {
    Entry entry = entry(run);
    synchronized (entry) {
      if (entry.working.isDone()
          && (entry.verdict == null || run.isRunning())
          && System.nanoTime() - entry.restUntil >= 0) {
        Identity identity = Identity.of(run);
        entry.working = CompletableFuture.runAsync(() -> work(identity, entry), worker);
      }
      return entry.working;
    }
  }

  /** With a view of its own, since that of a running run is for one thread. */
  private void work(Identity identity, Entry entry) {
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
