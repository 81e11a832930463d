package io.echogram.processor;

import io.echogram.schemas.wire.TopicSetup;
import io.echogram.schemas.wire.Topics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.internals.Topic;

/**
 * Finds transactions that Kafka has ended without telling a changelog, as 4.4 does if a partition
 * has no leader just then (KAFKA-20734). No store can be restored past one. A client could only
 * abort it, which may undo half of a commit, so that is left to the operator.
 */
final class LostCommits {
  private record Open(TopicPartition where, long offset, long producer) {}

  private static final List<TransactionState> ENDED =
      List.of(
          TransactionState.EMPTY,
          TransactionState.COMPLETE_COMMIT,
          TransactionState.COMPLETE_ABORT);

  private final Admin admin;
  private final List<String> changelogs;
  private final CompletableFuture<String> firstComplaint = new CompletableFuture<>();
  private volatile Set<Open> lost = Set.of();

  LostCommits(Admin admin, Topics topics) {
    this.admin = admin;
    changelogs = List.of(TopicSetup.changelog(topics), TopicSetup.inputChangelog(topics));
  }

  /**
   * One is lost if it is open both before and after a moment at which its producer had none. A
   * producer that Kafka does not list has none: Kafka forgets those that are idle for a week.
   */
  void look() throws ExecutionException, InterruptedException {
    List<TopicPartition> partitions = new ArrayList<>();
    for (String changelog : changelogs) {
      partitions(changelog)
          .forEach(each -> partitions.add(new TopicPartition(changelog, each.partition())));
    }
    Set<Open> found = open(partitions);
    if (!found.isEmpty()) {
      boolean allListed = coordinatorsAreUp();
      Map<Long, TransactionState> states = new HashMap<>();
      for (TransactionListing listed : admin.listTransactions().all().get()) {
        states.put(listed.producerId(), listed.state());
      }
      TransactionState unlisted =
          allListed && coordinatorsAreUp() ? TransactionState.EMPTY : TransactionState.UNKNOWN;
      found.removeIf(
          each ->
              !ENDED.contains(states.getOrDefault(each.producer(), unlisted))
                  && !lost.contains(each));
      found.retainAll(open(partitions));
    }
    lost = found;
    complaint().ifPresent(firstComplaint::complete);
  }

  CompletableFuture<String> firstComplaint() {
    return firstComplaint;
  }

  /** What the latest look has found, and what to do about it. */
  Optional<String> complaint() {
    return lost.stream()
        .min(Comparator.comparing(each -> each.where().toString()))
        .map(
            first ->
                ("Kafka has lost the end of a transaction at offset %s of %s, and no store can be"
                        + " restored past it: see \"A lost commit\" in docs/operations.md")
                    .formatted(first.offset(), first.where()));
  }

  /** The transactions of a coordinator that is down are not listed, though they may be open. */
  private boolean coordinatorsAreUp() throws ExecutionException, InterruptedException {
    return partitions(Topic.TRANSACTION_STATE_TOPIC_NAME).stream()
        .allMatch(each -> each.leader() != null && !each.leader().isEmpty());
  }

  /** None if the topic is not made yet, or is hidden from this client. */
  private List<TopicPartitionInfo> partitions(String topic)
      throws ExecutionException, InterruptedException {
    try {
      return admin.describeTopics(List.of(topic)).allTopicNames().get().values().stream()
          .flatMap(description -> description.partitions().stream())
          .toList();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException
          || e.getCause() instanceof TopicAuthorizationException) {
        return List.of();
      }
      throw e;
    }
  }

  private Set<Open> open(List<TopicPartition> partitions)
      throws ExecutionException, InterruptedException {
    Set<Open> open = new HashSet<>();
    for (var partition : admin.describeProducers(partitions).all().get().entrySet()) {
      for (ProducerState producer : partition.getValue().activeProducers()) {
        producer
            .currentTransactionStartOffset()
            .ifPresent(
                offset -> open.add(new Open(partition.getKey(), offset, producer.producerId())));
      }
    }
    return open;
  }
}
