package io.echogram.cli;

import io.echogram.cli.broker.Ports;
import io.echogram.ingest.publish.Publisher;
import io.echogram.schemas.wire.BuiltInRegistry;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.Topics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;

/**
 * One packaged {@code echogram serve} for all the integration tests that need no server of their
 * own, since each takes seconds to start. Tests keep apart by the names of their runs.
 */
public record SharedServer(Api api, String kafka) {
  private static SharedServer running;

  public static synchronized SharedServer get() {
    if (running == null) {
      try {
        Path folder = Files.createTempDirectory("shared-server");
        int kafkaPort = Ports.free();
        Echogram server = Echogram.start(folder, "serve", "--port", 0, "--kafka-port", kafkaPort);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server, folder)));
        running = new SharedServer(server.awaitApi(), "127.0.0.1:" + kafkaPort);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return running;
  }

  public Cluster cluster() {
    return new Cluster(kafka, Map.of(), new Topics(Topics.DEFAULT_PREFIX), new BuiltInRegistry());
  }

  /** Does what {@code ingest --wait} does, without the cost of another process. */
  public void load(String run, Path trace, String... options) {
    publish(run, trace, options);
    api.awaitEnd(run);
  }

  public void publish(String run, Path trace, String... options) {
    try (Publisher publisher = new Publisher(cluster(), run)) {
      Replay.trace(trace, options).read(run, publisher);
    }
  }

  private static void stop(Echogram server, Path folder) {
    server.close();
    try {
      Utils.delete(folder.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
