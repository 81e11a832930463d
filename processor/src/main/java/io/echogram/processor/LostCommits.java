package io.echogram.processor;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.TopicPartition;

/**
 * Finds transactions that Kafka has ended without telling the changelog, as 4.4 does if a partition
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
  private final List<TopicPartition> changelog;
  private final CompletableFuture<String> firstComplaint = new CompletableFuture<>();
  private volatile Set<Open> lost = Set.of();

  LostCommits(Admin admin, String changelog, int partitions) {
    this.admin = admin;
    this.changelog =
        IntStream.range(0, partitions)
            .mapToObj(number -> new TopicPartition(changelog, number))
            .toList();
  }

  /** One is lost if it is open both before and after a moment at which its producer had none. */
  void look() throws ExecutionException, InterruptedException {
    Set<Open> found = open();
    if (!found.isEmpty()) {
      Set<Long> idle =
          admin
              .listTransactions(new ListTransactionsOptions().filterStates(ENDED))
              .all()
              .get()
              .stream()
              .map(TransactionListing::producerId)
              .collect(Collectors.toSet());
      found.removeIf(each -> !idle.contains(each.producer()) && !lost.contains(each));
      found.retainAll(open());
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
        .min(Comparator.comparingInt(each -> each.where().partition()))
        .map(
            first ->
                ("Kafka has lost the end of a transaction at offset %s of %s, and no store can be"
                        + " restored past it: see \"A lost commit\" in docs/operations.md")
                    .formatted(first.offset(), first.where()));
  }

  private Set<Open> open() throws ExecutionException, InterruptedException {
    Set<Open> open = new HashSet<>();
    for (var partition : admin.describeProducers(changelog).all().get().entrySet()) {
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
