package io.echogram.processor;

import io.echogram.analysis.run.RunView;
import io.echogram.processor.store.Partition;
import io.echogram.processor.store.Runs;
import io.echogram.processor.store.UnavailableException;
import io.echogram.processor.topology.RunStores;
import io.echogram.processor.topology.RunTopology;
import io.echogram.processor.topology.StoreLease;
import io.echogram.processor.topology.Workings;
import io.echogram.schemas.Labels;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.TopicSetup;
import io.echogram.schemas.wire.TopicSetup.Installation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.state.Stores;

/** One running instance of the topology, and the way to the results of all instances. */
public final class Pipeline implements AutoCloseable {
  private final Cluster cluster;
  private final Admin admin;
  private final KafkaStreams streams;
  private final RunStores stores = new RunStores();
  private final Placement placement;
  private final Runs runs;
  private final Housekeeper housekeeper;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

  private Pipeline(Cluster cluster, PipelineSettings settings, Admin admin) {
    this.cluster = cluster;
    this.admin = admin;
    Installation installation =
        TopicSetup.ensure(
            admin, cluster, settings.partitions(), settings.replication(), settings.isReachable());
    dropForeignState(settings.stateDir().resolve(cluster.topics().prefix()), installation);
    Map<Integer, StoreLease> leases = new ConcurrentHashMap<>();
    Topology topology =
        RunTopology.build(
            cluster,
            stores,
            new Workings(RunTopology.MOST_WAITING, settings.isReachable(), cluster.largestRecord()),
            leases);
    if (settings.isReachable()) {
      RunTopology.addInput(
          topology,
          cluster,
          Stores.persistentKeyValueStore(RunTopology.INPUT_STORE),
          installation.partitions());
    }
    Map<String, Object> config = settings.streamsConfig(cluster);
    // A store that is older than the tombstones would bring deleted runs back.
    config.computeIfAbsent(
        StreamsConfig.STATE_CLEANUP_DIR_MAX_AGE_MS_CONFIG,
        unset -> TopicSetup.tombstonesKept(admin, cluster).toMillis() / 2);
    streams = new KafkaStreams(topology, new StreamsConfig(config));
    placement =
        new Placement(
            streams,
            installation,
            leases,
            settings.peers(),
            new LostCommits(admin, cluster.topics()));
    runs = new Runs(placement::all);
    housekeeper = new Housekeeper(cluster, admin, placement, runs, settings);
  }

  /** Creates the topics that are missing and starts processing, without waiting for it. */
  public static Pipeline start(Cluster cluster, PipelineSettings settings) {
    Admin admin = Admin.create(cluster.config(Map.of()));
    try {
      Pipeline pipeline = new Pipeline(cluster, settings, admin);
      pipeline.begin();
      return pipeline;
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
  }

  /** Completes when this instance's stores can first be queried. */
  public CompletableFuture<Void> ready() {
    return ready;
  }

  /** Completes with the cause if processing stops for good. */
  public CompletableFuture<Throwable> failure() {
    return failure;
  }

  /** Completes with a sentence if the stores cannot be restored without the operator's help. */
  public CompletableFuture<String> obstacle() {
    return placement.lostCommits().firstComplaint();
  }

  public Cluster cluster() {
    return cluster;
  }

  public KafkaStreams streams() {
    return streams;
  }

  public Runs runs() {
    return runs;
  }

  public Installation installation() {
    return placement.installation();
  }

  /** A partition that is active on this instance, or else an {@link UnavailableException}. */
  public Partition ownPartition(int number) {
    return placement.own(number);
  }

  /** Removes a run through the topology, and returns when its name is free. */
  public void delete(String run) {
    housekeeper.delete(run);
  }

  /** Changes a run's labels through the topology. An empty value removes one. */
  public void label(RunView run, Map<String, String> changes) {
    Labels.changed(run.state().getLabels(), changes);
    housekeeper.label(run.name(), changes);
  }

  /** Ends a run without the sources that have not ended. It is done soon after this returns. */
  public void finish(RunView run) {
    housekeeper.finish(run.state());
  }

  /** Leaves the group, so that neither the others nor the next start wait for this member. */
  @Override
  public void close() {
    housekeeper.close();
    streams.close(
        CloseOptions.timeout(Duration.ofSeconds(20))
            .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    admin.close(Duration.ZERO);
  }

  private void begin() {
    streams.setStateListener(
        (now, before) -> {
          if (now == KafkaStreams.State.RUNNING) {
            ready.complete(null);
          }
        });
    streams.setUncaughtExceptionHandler(this::onFailure);
    streams.start();
    housekeeper.start(stores);
  }

  /** Brokers that are away come back. Any other failure would only happen again. */
  private StreamThreadExceptionResponse onFailure(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof RetriableException) {
        return StreamThreadExceptionResponse.REPLACE_THREAD;
      }
    }
    failure.complete(thrown);
    ready.completeExceptionally(thrown);
    return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
  }

  /** Kafka Streams would take the stores of another cluster, or of deleted topics, for its own. */
  private static void dropForeignState(Path stores, Installation installation) {
    Path mark = stores.resolveSibling(stores.getFileName() + "@installation");
    try {
      if (!Files.exists(mark) || !Files.readString(mark).equals(installation.id())) {
        Utils.delete(stores.toFile());
        Files.createDirectories(stores);
        Files.writeString(mark, installation.id());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
