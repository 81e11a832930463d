package io.echogram.analysis.match;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;

/** The collective calls on one communicator that wait to be joined: a queue for each rank. */
final class Lineup {
  /** One rank's call. The operation is a text id. */
  record Part(
      int rank,
      int communicator,
      int operation,
      int root,
      long start,
      long end,
      boolean synchronising) {}

  private final Map<Integer, Deque<Part>> queues = new TreeMap<>();
  private final NavigableSet<Part> headsByEntry =
      new TreeSet<>(Comparator.comparingLong(Part::start).thenComparingInt(part -> -part.rank()));
  private final NavigableSet<Part> headsByExit =
      new TreeSet<>(Comparator.comparingLong(Part::end).thenComparingInt(Part::rank));

  /** Gives the length of the rank's queue. */
  int add(Part part) {
    Deque<Part> queue = queues.computeIfAbsent(part.rank(), rank -> new ArrayDeque<>(2));
    queue.add(part);
    if (queue.size() == 1) {
      lead(part);
    }
    return queue.size();
  }

  /** How many ranks have a call waiting. */
  int ranks() {
    return queues.size();
  }

  boolean has(int rank) {
    return queues.containsKey(rank);
  }

  /** The oldest call of each rank, by rank. */
  List<Part> heads() {
    return queues.values().stream().map(Deque::getFirst).toList();
  }

  /** Of the heads; among equals, that of the lowest rank. */
  Part lastToEnter() {
    return headsByEntry.last();
  }

  Part firstToLeave() {
    return headsByExit.first();
  }

  Part removeHead(int rank) {
    Deque<Part> queue = Objects.requireNonNull(queues.get(rank));
    Part head = queue.removeFirst();
    headsByEntry.remove(head);
    headsByExit.remove(head);
    if (queue.isEmpty()) {
      queues.remove(rank);
    } else {
      lead(queue.getFirst());
    }
    return head;
  }

  /** Every call, each rank's in order. */
  List<Part> all() {
    return queues.values().stream().flatMap(Deque::stream).toList();
  }

  private void lead(Part part) {
    headsByEntry.add(part);
    headsByExit.add(part);
  }
}
