package io.echogram.processor;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.slf4j.LoggerFactory;

/**
 * Aborts the open transactions of instances that have dropped out of the group. No other instance
 * can take over their partitions until these end, and Kafka would wait for their timeout, which has
 * to be long enough for a busy machine. An instance that was only slow rejoins and loses nothing.
 */
final class OrphanedTransactions {
  private final Admin admin;
  private final String group;

  /** Kafka Streams begins its transactions' and its clients' names with the group and process. */
  private final Pattern process;

  OrphanedTransactions(Admin admin, String group) {
    this.admin = admin;
    this.group = group;
    process = Pattern.compile(Pattern.quote(group) + "-\\p{XDigit}{8}-[-\\p{XDigit}]{27}-");
  }

  void abort() throws ExecutionException, InterruptedException {
    // In this order, the owner of a transaction cannot have joined after the members were listed.
    Collection<TransactionListing> open =
        admin
            .listTransactions(
                new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING)))
            .all()
            .get();
    if (open.isEmpty()) {
      return;
    }
    List<MemberDescription> members =
        admin.describeConsumerGroups(List.of(group)).all().get().values().stream()
            .flatMap(description -> description.members().stream())
            .toList();
    if (!members.stream().allMatch(this::namesItsProcess)) {
      return;
    }
    List<String> orphans = new ArrayList<>();
    for (TransactionListing transaction : open) {
      Matcher owner = process.matcher(transaction.transactionalId());
      if (owner.lookingAt()
          && members.stream().noneMatch(member -> member.clientId().startsWith(owner.group()))) {
        orphans.add(transaction.transactionalId());
      }
    }
    if (!orphans.isEmpty()) {
      LoggerFactory.getLogger(OrphanedTransactions.class)
          .info("aborting the transactions of {}", orphans);
      admin.fenceProducers(orphans).all().get();
    }
  }

  /** A static member can be listed under the name of the process that it has replaced. */
  private boolean namesItsProcess(MemberDescription member) {
    return member.groupInstanceId().isEmpty() && process.matcher(member.clientId()).lookingAt();
  }
}
