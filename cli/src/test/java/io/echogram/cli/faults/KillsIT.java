package io.echogram.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.Echogram;
import io.echogram.cli.job.Jobs;
import io.echogram.cli.job.Mpi;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a run's sources, the processor and the broker in the middle of runs. The properties
 * echogram.kills and echogram.seed choose how often and when. Round by round, the source is one
 * ingest, two parts of an archive, and the follower of a real job.
 */
class KillsIT {
  private enum Victim {
    SOURCE,
    PROCESSOR,
    BROKER
  }

  /**
   * @param sources the arguments of each ingest
   * @param pace stretches a trace beyond the time that a round's kills take
   * @param end lets the trace end, and gives what an undisturbed run makes of it
   */
  private record Feed(
      String kind, List<List<Object>> sources, List<Object> pace, Callable<Workload> end) {}

  private static final int KILLS = Integer.getInteger("echogram.kills", 4);
  private static final long SEED = Long.getLong("echogram.seed", 1);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private final Random random = new Random(SEED);
  private final List<AutoCloseable> started = new ArrayList<>();
  private final List<Echogram> sources = new ArrayList<>();
  private Workload workload;
  private Brokers broker;
  private Instance server;
  private int kills;

  @AfterEach
  void stopAll() throws Exception {
    for (AutoCloseable each : started) {
      each.close();
    }
  }

  @Test
  void killedRunsEndLikeUndisturbedOnes() throws Exception {
    workload = Workload.make(folder, SEED, 2000);
    broker = keep(new Brokers(folder, 1, false));
    server = keep(new Instance(folder, "--bootstrap-servers", broker.servers(), "--threads", 2));
    server.awaitReady();
    Instance.succeed(ingest("before", List.of(workload.trace()), List.of("--wait")));
    try (Witness unused = new Witness(server, "before", workload)) {
      for (int round = 1; kills < KILLS; round++) {
        String run = "round-" + round;
        disturb(run, round % 3 == 1 ? whole() : round % 3 == 2 ? parts() : job(run));
      }
    }
    workload.assertWhole(server, "before");
  }

  private Feed whole() {
    return new Feed(
        "ingest", List.of(List.of(workload.trace())), List.of("--speed=0.05"), () -> workload);
  }

  private static Feed parts() {
    Path archive = Fixtures.sample("otf2/halo").toAbsolutePath();
    return new Feed(
        "part",
        List.of(List.of(archive, "--part=1/2"), List.of(archive, "--part=2/2")),
        List.of("--speed=0.0001"),
        () -> Workload.of(archive));
  }

  private Feed job(String run) throws IOException, InterruptedException {
    Path stop = folder.resolve(run + ".stop");
    List<String> command =
        Mpi.OPEN_MPI_4.run(2, Mpi.OPEN_MPI_4.compile(folder, "ticks.c"), stop.toString());
    Echogram job =
        keep(
            Echogram.startWith(
                Map.of("XDG_CACHE_HOME", Jobs.CACHE.toString()),
                folder,
                Stream.concat(Stream.of("record", "--out", run, "--"), command.stream())
                    .toArray()));
    Echogram.await("the job", () -> Files.exists(folder.resolve(run).resolve("rank-1.0.events")));
    return new Feed(
        "follower",
        List.of(List.of(run, "--follow")),
        List.of(),
        () -> {
          Files.createFile(stop);
          Instance.succeed(job);
          return Workload.of(folder.resolve(run));
        });
  }

  private void disturb(String run, Feed feed) throws Exception {
    sources.clear();
    feed.sources.forEach(source -> sources.add(ingest(run, source, feed.pace)));
    List<Victim> victims = new ArrayList<>(List.of(Victim.BROKER));
    if (kills > 0) {
      victims.addAll(List.of(Victim.SOURCE, Victim.SOURCE, Victim.PROCESSOR));
    }
    Collections.shuffle(victims, random);
    server.awaitProgress(run);
    for (int turn = 0; turn < victims.size(); turn++) {
      int source = random.nextInt(sources.size());
      kill(victims.get(turn), source, run, feed);
      switch (victims.get(turn)) {
        case SOURCE -> sources.set(source, ingest(run, feed.sources.get(source), feed.pace));
        case PROCESSOR -> server.start();
        case BROKER -> broker.restart(0);
      }
      // Otherwise the next kill comes during the recovery from this one. A server needs its broker
      // to start.
      if (turn == victims.size() - 1
          || victims.get(turn + 1) == Victim.BROKER
          || random.nextInt(3) > 0) {
        server.awaitMore("events", run, () -> revive(run, feed));
      }
    }

    // With no processor, the first ingest leaves batches that nothing has reported. The second
    // cuts its own elsewhere, and must still fit on to them.
    kill(Victim.PROCESSOR, 0, run, feed);
    for (int source = 0; source < sources.size(); source++) {
      kill(Victim.SOURCE, source, run, feed);
    }
    Workload expected = feed.end.call();
    feed.sources.forEach(source -> Instance.succeed(ingest(run, source, List.of())));
    server.start();
    kill(Victim.PROCESSOR, 0, run, feed);
    server.start();
    if (expected.equals(workload)) {
      expected.assertWhole(server, run);
    } else {
      expected.assertTables(server, run);
    }
    // The stores show a batch before its records have left the producer.
    Echogram.await(
        "all messages on their topic",
        () -> Topic.publishedMessages(broker.cluster(), run) >= expected.messages());
    assertThat(Topic.publishedMessages(broker.cluster(), run)).isEqualTo(expected.messages());
  }

  /**
   * An ingest that began while the broker was away has given up, and is repeated as a user would.
   */
  private void revive(String run, Feed feed) {
    for (int source = 0; source < sources.size(); source++) {
      Echogram ingest = sources.get(source);
      if (!ingest.process().isAlive() && ingest.awaitExit() != 0) {
        assertThat(ingest.err()).contains("no Kafka broker answers");
        sources.set(source, ingest(run, feed.sources.get(source), feed.pace));
      }
    }
  }

  private void kill(Victim victim, int source, String run, Feed feed) throws InterruptedException {
    int pause = 200 + random.nextInt(3000);
    Thread.sleep(pause);
    System.out.printf(
        "seed %d, kill %d: %s in %s after %d ms; the %s is %s%n",
        SEED,
        ++kills,
        victim,
        run,
        pause,
        feed.kind,
        sources.get(source).process().isAlive() ? "running" : "over");
    switch (victim) {
      case SOURCE -> sources.get(source).kill();
      case PROCESSOR -> server.process().kill();
      case BROKER -> broker.kill(0);
    }
  }

  private Echogram ingest(String run, List<Object> source, List<Object> options) {
    return keep(
        Instance.launch(
            folder,
            Stream.of(
                    List.of("ingest", "--run", run, "--bootstrap-servers", broker.servers()),
                    source,
                    options)
                .flatMap(List::stream)
                .toArray()));
  }

  private <T extends AutoCloseable> T keep(T process) {
    started.add(process);
    return process;
  }
}
