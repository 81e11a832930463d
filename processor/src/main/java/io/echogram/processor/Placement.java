package io.echogram.processor;

import io.echogram.processor.store.Partition;
import io.echogram.processor.store.UnavailableException;
import io.echogram.processor.topology.LocalPartition;
import io.echogram.processor.topology.RunTopology;
import io.echogram.processor.topology.StoreLease;
import io.echogram.schemas.wire.TopicSetup.Installation;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.StreamsMetadata;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.state.QueryableStoreTypes;

/** Finds the one active store of each partition, here or on another instance. */
record Placement(
    KafkaStreams streams,
    Installation installation,
    Map<Integer, StoreLease> leases,
    Peers peers,
    LostCommits lostCommits) {

  List<Partition> all() {
    requireRunning();
    return IntStream.range(0, installation.partitions())
        .mapToObj(number -> isHere(number) ? own(number) : elsewhere(number))
        .toList();
  }

  boolean isHere(int number) {
    StoreLease lease = leases.get(number);
    return lease != null && !lease.isOver();
  }

  Partition own(int number) {
    requireRunning();
    StoreLease lease = leases.get(number);
    if (lease == null || lease.isOver()) {
      throw notReady(number);
    }
    try {
      return lease.guard(
          new LocalPartition(
              streams.store(
                  StoreQueryParameters.fromNameAndType(
                          RunTopology.STORE, QueryableStoreTypes.<Bytes, byte[]>keyValueStore())
                      .withPartition(number))));
    } catch (InvalidStateStoreException e) {
      throw notReady(number);
    }
  }

  private Partition elsewhere(int number) {
    for (StreamsMetadata instance : streams.streamsMetadataForStore(RunTopology.STORE)) {
      if (instance.topicPartitions().stream()
          .anyMatch(each -> each.partition() == number && each.topic().endsWith(".events"))) {
        if (instance.hostInfo().equals(peers.self())) {
          throw new UnavailableException(
              "partition "
                  + number
                  + " is being restored here, unless two instances have the same --advertised-url");
        }
        return peers.partition(instance.hostInfo(), installation.id(), number);
      }
    }
    throw notReady(number);
  }

  private void requireRunning() {
    if (streams.state() != KafkaStreams.State.RUNNING) {
      throw new UnavailableException(
          lostCommits
              .complaint()
              .orElse("the processor is starting, restoring its stores or rebalancing"));
    }
  }

  private static UnavailableException notReady(int number) {
    return new UnavailableException("partition " + number + " is moving or being restored");
  }
}
