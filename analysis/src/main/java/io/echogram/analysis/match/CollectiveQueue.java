package io.echogram.analysis.match;

import com.carrotsearch.hppc.IntObjectHashMap;
import io.echogram.analysis.mpi.Participant;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The collective calls on one communicator that wait to be joined: a queue for each rank. */
final class CollectiveQueue {
  /** The state of a carried row that is a waiting call. */
  static final int QUEUED = 0;

  /** That of one that is a rank's oldest call, with the range of its parked pages for its times. */
  static final int PAGES = 3;

  /** A rank that is far ahead, as when its source is read first, has its middle on disk. */
  private static final class Queue {
    final Deque<Participant> front = new ArrayDeque<>(2);
    final List<Participant> back = new ArrayList<>(0);
    long firstPage;
    long nextPage;
  }

  private final IntObjectHashMap<Queue> queues = new IntObjectHashMap<>();
  private final NavigableSet<Participant> headsByEntry =
      new TreeSet<>(
          Comparator.comparingLong(Participant::start).thenComparingInt(part -> -part.rank()));
  private final NavigableSet<Participant> headsByExit =
      new TreeSet<>(Comparator.comparingLong(Participant::end).thenComparingInt(Participant::rank));
  private final long key;
  private final Parking parking;

  /**
   * @param key differs from that of the run's other queues
   */
  CollectiveQueue(long key, Parking parking) {
    this.key = key;
    this.parking = parking;
  }

  /** Gives the length of the rank's queue in memory. */
  int add(Participant part) {
    Queue queue = queues.get(part.rank());
    if (queue == null) {
      queue = new Queue();
      queues.put(part.rank(), queue);
      lead(part);
    }
    (queue.firstPage < queue.nextPage ? queue.back : queue.front).add(part);
    return queue.front.size() + queue.back.size();
  }

  /** Takes a carried row of the state {@link #PAGES}, which follows the rank's waiting calls. */
  void addPages(Participant pages) {
    Queue queue = Objects.requireNonNull(queues.get(pages.rank()));
    queue.firstPage = pages.start();
    queue.nextPage = pages.end();
  }

  /** How many ranks have a call waiting. */
  int ranks() {
    return queues.size();
  }

  boolean has(int rank) {
    return queues.containsKey(rank);
  }

  /** The oldest call of each rank, by rank. */
  List<Participant> heads() {
    List<Participant> heads = new ArrayList<>(queues.size());
    for (int rank : ranksInOrder()) {
      heads.add(queues.get(rank).front.getFirst());
    }
    return heads;
  }

  /** Of the heads; among equals, that of the lowest rank. */
  Participant lastToEnter() {
    return headsByEntry.last();
  }

  Participant firstToLeave() {
    return headsByExit.first();
  }

  Participant removeHead(int rank) {
    Queue queue = Objects.requireNonNull(queues.get(rank));
    Participant head = queue.front.removeFirst();
    if (isUnnamed()) {
      headsByEntry.remove(head);
      headsByExit.remove(head);
    }
    if (queue.front.isEmpty() && queue.firstPage < queue.nextPage) {
      Rows page = Objects.requireNonNull(parking.take(group(rank), queue.firstPage++));
      IntStream.range(0, page.size()).forEach(row -> queue.front.add(Participant.read(page, row)));
      if (queue.firstPage == queue.nextPage) {
        queue.front.addAll(queue.back);
        queue.back.clear();
      }
    }
    if (queue.front.isEmpty()) {
      queues.remove(rank);
    } else {
      lead(queue.front.getFirst());
    }
    return head;
  }

  /** Adds what is to be carried to the next batch, which is at most so many calls of each rank. */
  void carry(int most, Rows into) {
    for (int rank : ranksInOrder()) {
      Queue queue = queues.get(rank);
      if (queue.front.size() > most && queue.firstPage == queue.nextPage) {
        while (queue.front.size() > 1) {
          queue.back.add(queue.front.removeLast());
        }
        Collections.reverse(queue.back);
      }
      for (int from = 0; from < queue.back.size(); from += most) {
        Rows page = new Rows(Participant.WIDTH);
        queue
            .back
            .subList(from, Math.min(queue.back.size(), from + most))
            .forEach(part -> part.write(QUEUED, page));
        parking.put(group(rank), queue.nextPage++, page);
      }
      queue.front.forEach(part -> part.write(QUEUED, into));
      if (queue.firstPage < queue.nextPage) {
        queue.front.getFirst().between(queue.firstPage, queue.nextPage).write(PAGES, into);
      }
    }
  }

  /** Whether its calls name no communicator. Only those are joined by their times. */
  boolean isUnnamed() {
    return key < 2;
  }

  private int[] ranksInOrder() {
    int[] ranks = queues.keys().toArray();
    Arrays.sort(ranks);
    return ranks;
  }

  private long group(int rank) {
    return key << Integer.SIZE | rank;
  }

  private void lead(Participant part) {
    if (isUnnamed()) {
      headsByEntry.add(part);
      headsByExit.add(part);
    }
  }
}
