package io.echogram.cli.live;

import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.collector.FolderReader;
import io.echogram.ingest.collector.Launch;
import io.echogram.ingest.collector.Share;
import io.echogram.schemas.Source;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Follows a collector's folder, and makes a run of each launch as it begins.
 *
 * @param shares gives the ranks to take of a launch, once that can be told
 * @param run the name of the first launch's run, or of the only one that the user has chosen
 * @param over whether to take what there is and end
 * @param mayGoOn whether to wait for more launches when all so far have ended
 */
record LaunchFollower(
    Path folder,
    Function<Launch, Optional<Share>> shares,
    String run,
    TraceOptions options,
    BooleanSupplier over,
    BooleanSupplier mayGoOn) {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(50);

  /** Each look lists the folder, which a file server of many nodes feels. */
  private static final Duration LATER_PAUSE = Duration.ofMillis(250);

  /** Returns when all launches have been fed, and gives their number. */
  int follow(Feeder feeder) {
    Map<Integer, CompletableFuture<Void>> fed = new LinkedHashMap<>();
    CompletableFuture<Void> failure = new CompletableFuture<>();
    for (boolean last = false; !last; ) {
      boolean idle = !fed.isEmpty() && fed.values().stream().allMatch(CompletableFuture::isDone);
      last =
          over.getAsBoolean()
              || (idle && (options.launch().isPresent() || !mayGoOn.getAsBoolean()));
      for (Launch launch :
          Launch.in(folder, number -> isWanted(number) && !fed.containsKey(number))) {
        Optional<Share> share = shares.apply(launch);
        Optional<Source> source =
            share.flatMap(own -> new FolderReader(launch.folder(), own, null).source());
        if (source.isPresent()) {
          fed.put(
              launch.number(), start(launch, share.orElseThrow(), source.get(), feeder, failure));
          last &= over.getAsBoolean();
        }
      }
      failure.getNow(null);
      if (!last) {
        LockSupport.parkNanos((fed.isEmpty() ? FIRST_PAUSE : LATER_PAUSE).toNanos());
      }
    }
    fed.values().forEach(CompletableFuture::join);
    return fed.size();
  }

  private boolean isWanted(int number) {
    return options.launch().orElse(number) == number;
  }

  private CompletableFuture<Void> start(
      Launch launch, Share share, Source source, Feeder feeder, CompletableFuture<Void> failure) {
    String name = options.launch().isPresent() ? run : launch.runName(run);
    Trace trace = Trace.following(launch, share, name, over, options).asSource(source);
    return CompletableFuture.runAsync(
            () -> feeder.feed(name, trace),
            task -> {
              Thread thread = new Thread(task, "echogram-launch-" + launch.number());
              thread.setDaemon(true);
              thread.start();
            })
        .whenComplete(
            (done, cause) -> {
              if (cause != null) {
                failure.completeExceptionally(cause);
              }
            });
  }
}
