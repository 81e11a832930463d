package io.echogram.server.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.echogram.analysis.run.RunView;
import io.echogram.processor.store.Runs;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import jakarta.servlet.ServletOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;

/** Pushes the news of running runs. One thread does all of it, however many listen. */
@SuppressWarnings("FutureReturnValueIgnored") // A feed deals with its own failures.
final class UpdateRoute {
  private static final String MEDIA_TYPE = "text/event-stream";
  private static final long PERIOD_NANOS = MILLISECONDS.toNanos(200);
  private static final long LONGEST_REST_NANOS = SECONDS.toNanos(2);
  private static final int HEARTBEAT_SECONDS = 10;
  private static final ThreadMXBean CPU = ManagementFactory.getThreadMXBean();

  /** Resting for this many times an event's CPU time leaves the machine to the simulation. */
  private static final int REST = 9;

  /** A page that has heard of its run's end is given this long to fetch the results. */
  private static final long LINGER_NANOS = SECONDS.toNanos(3);

  private volatile long lingerUntil = System.nanoTime();
  private final Runs runs;
  private final Map<UpdateFeed.Key, UpdateFeed> feeds = new HashMap<>();
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1, UpdateRoute::daemon, new ThreadPoolExecutor.DiscardPolicy());

  private UpdateRoute(Runs runs) {
    this.runs = runs;
  }

  static ApiRoute of(Runs runs, JavalinConfig server) {
    UpdateRoute updates = new UpdateRoute(runs);
    server.events.serverStarted(updates::start);
    server.events.serverStopping(updates::stop);
    return ApiRoute.get(
        ApiRoute.RUN + "/updates",
        ("Server-sent events, one for each change until the run has ended. The data of each is the"
                + " run's summary with three more fields: throughput (its latest %s rows),"
                + " in_flight (the first %s sends of unmatched) and current (its first %s rows).")
            .formatted(Update.WINDOWS, Update.SENDS, Update.CALLS),
        MEDIA_TYPE,
        ApiRoute.TEXT,
        updates::answer);
  }

  private void answer(Context ctx) throws IOException {
    RunView run = runs.open(ctx.pathParam("run"));
    if (!run.isRunning() && Update.LAST_ID.equals(ctx.header("Last-Event-ID"))) {
      // This is what stops an EventSource from connecting again for ever.
      ctx.status(204);
      return;
    }
    ctx.contentType(MEDIA_TYPE)
        .header("Cache-Control", "no-store")
        .header("X-Accel-Buffering", "no");
    // Javalin's own events block on a slow client, and need an Accept header that curl lacks.
    ServletOutputStream out = ctx.res().getOutputStream();
    ctx.future(
        () -> {
          ClientStream client = new ClientStream(out);
          out.setWriteListener(client);
          thread.execute(() -> subscribe(new UpdateFeed.Key(run.name(), run.created()), client));
          return client.closed();
        });
  }

  private void subscribe(UpdateFeed.Key run, ClientStream client) {
    boolean first = !feeds.containsKey(run);
    UpdateFeed feed = feeds.computeIfAbsent(run, key -> new UpdateFeed(runs, key));
    feed.add(client);
    if (first) {
      thread.execute(() -> refresh(run, feed));
    }
  }

  private void refresh(UpdateFeed.Key run, UpdateFeed feed) {
    long began = CPU.getCurrentThreadCpuTime();
    if (feed.refresh()) {
      long rest = Math.min(LONGEST_REST_NANOS, REST * (CPU.getCurrentThreadCpuTime() - began));
      thread.schedule(() -> refresh(run, feed), Math.max(PERIOD_NANOS, rest), NANOSECONDS);
    } else {
      feeds.remove(run);
      lingerUntil = feed.hasToldTheEnd() ? System.nanoTime() + LINGER_NANOS : lingerUntil;
    }
  }

  private void start() {
    thread.scheduleWithFixedDelay(
        () -> feeds.values().forEach(UpdateFeed::heartbeat),
        HEARTBEAT_SECONDS,
        HEARTBEAT_SECONDS,
        SECONDS);
  }

  /** A run that has just ended still gets its last event. */
  private void stop() {
    Runnable farewell =
        () -> {
          for (UpdateFeed feed : feeds.values()) {
            feed.refresh();
            lingerUntil = feed.hasToldTheEnd() ? System.nanoTime() + LINGER_NANOS : lingerUntil;
            feed.end();
          }
        };
    CompletableFuture.runAsync(farewell, thread).completeOnTimeout(null, 5, SECONDS).join();
    thread.shutdownNow();
    while (lingerUntil - System.nanoTime() > 0) {
      LockSupport.parkNanos(lingerUntil - System.nanoTime());
    }
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "echogram-updates");
    thread.setDaemon(true);
    return thread;
  }
}
