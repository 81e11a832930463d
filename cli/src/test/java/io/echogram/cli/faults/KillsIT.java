package io.echogram.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.Echogram;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills the ingest, the processor and the broker in the middle of runs. The properties
 * echogram.kills and echogram.seed choose how often and when.
 */
class KillsIT {
  private enum Victim {
    INGEST,
    PROCESSOR,
    BROKER
  }

  private static final int KILLS = Integer.getInteger("echogram.kills", 4);
  private static final long SEED = Long.getLong("echogram.seed", 1);

  /** Stretches the trace beyond the time that a round's kills take. */
  private static final String SLOWLY = "0.05";

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private final Random random = new Random(SEED);
  private final List<AutoCloseable> started = new ArrayList<>();
  private Workload workload;
  private Brokers broker;
  private Instance server;
  private Echogram ingest;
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
    Instance.succeed(ingest("before", "--wait"));
    try (Witness unused = new Witness(server, "before", workload)) {
      for (int round = 1; kills < KILLS; round++) {
        disturb("round-" + round);
      }
    }
    workload.assertWhole(server, "before");
  }

  private void disturb(String run) throws Exception {
    ingest = ingest(run, "--speed", SLOWLY);
    List<Victim> victims = new ArrayList<>(List.of(Victim.BROKER));
    if (kills > 0) {
      victims.addAll(List.of(Victim.INGEST, Victim.PROCESSOR));
    }
    Collections.shuffle(victims, random);
    server.awaitProgress(run);
    for (Victim victim : victims) {
      kill(victim, run);
      switch (victim) {
        case INGEST -> ingest = ingest(run, "--speed", SLOWLY);
        case PROCESSOR -> server.start();
        case BROKER -> broker.restart(0);
      }
      // Otherwise the next kill comes during the recovery from this one.
      if (victim == victims.get(victims.size() - 1) || random.nextInt(3) > 0) {
        server.awaitProgress(run);
      }
    }

    // With no processor, the first ingest leaves batches that nothing has reported. The second
    // cuts its own elsewhere, and must still fit on to them.
    kill(Victim.PROCESSOR, run);
    kill(Victim.INGEST, run);
    Instance.succeed(ingest(run));
    server.start();
    kill(Victim.PROCESSOR, run);
    server.start();

    workload.assertWhole(server, run);
    // The stores show a batch before its records have left the producer.
    Echogram.await(
        "all messages on their topic",
        () -> Topic.publishedMessages(broker.cluster(), run) >= workload.messages());
    assertThat(Topic.publishedMessages(broker.cluster(), run)).isEqualTo(workload.messages());
  }

  private void kill(Victim victim, String run) throws InterruptedException {
    int pause = 200 + random.nextInt(3000);
    Thread.sleep(pause);
    System.out.printf(
        "seed %d, kill %d: %s in %s after %d ms; the ingest is %s%n",
        SEED, ++kills, victim, run, pause, ingest.process().isAlive() ? "running" : "over");
    switch (victim) {
      case INGEST -> ingest.kill();
      case PROCESSOR -> server.process().kill();
      case BROKER -> broker.kill(0);
    }
  }

  private Echogram ingest(String run, String... options) {
    List<Object> arguments = new ArrayList<>(List.of("ingest", workload.trace(), "--run", run));
    arguments.addAll(List.of("--bootstrap-servers", broker.servers()));
    arguments.addAll(List.of(options));
    return keep(Instance.launch(folder, arguments.toArray()));
  }

  private <T extends AutoCloseable> T keep(T process) {
    started.add(process);
    return process;
  }
}
