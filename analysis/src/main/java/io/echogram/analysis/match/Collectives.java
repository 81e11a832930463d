package io.echogram.analysis.match;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.fact.CollectiveMatch;
import io.echogram.analysis.mpi.CollectiveInstance;
import io.echogram.analysis.mpi.Participant;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.MpiCall.Exchange;
import io.echogram.schemas.rows.CollectiveRow;
import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Joins the ranks' calls into collective operations.
 *
 * <p>On a communicator, the k-th call of each member belongs to the k-th operation. Where the trace
 * names none, the oldest calls of all ranks are one operation if they are of one kind and, if they
 * synchronise, share an instant. If not, the one that ends first was on some smaller communicator.
 */
public final class Collectives {
  /** What the join must know of a run. */
  public interface Membership {
    /** A communicator's ranks, distinct and in its order. */
    int[] members(int communicator);

    boolean isMember(int communicator, int rank);

    /** Whether a container has a place in MPI_COMM_WORLD. */
    boolean isInWorld(int rank);

    /** How many such ranks had been created by then. */
    int worldSize(long time);

    /** What an operation, given as a text id, is to MPI. */
    MpiCall call(int operation);
  }

  /** The rows that are carried from batch to batch. */
  public static final int OPEN_WIDTH = Participant.WIDTH;

  public static final IdColumns OPEN_IDS = Participant.IDS;

  private static final int HELD = 1;

  /** Release 0.1.0 gave a communicator up when too many calls were waiting. */
  private static final int GIVEN_UP = 2;

  /** No rank gets this far ahead of one that is still leaving an operation of all ranks. */
  private static final int LONGEST_SYNCHRONISED_QUEUE = 256;

  private static final int LONGEST_UNNAMED_QUEUE = 4096;

  private final Membership membership;
  private final Parking parking;
  private final FoundWaits waits;
  private final Rows meetings = new Rows(CollectiveMatch.WIDTH);
  private final Map<Long, CollectiveQueue> queues = new TreeMap<>();
  private final Set<Integer> givenUp = new TreeSet<>();
  private final List<Participant> held = new ArrayList<>();

  /**
   * @param open what {@link #close} gave for the batch before
   */
  public Collectives(Rows open, Membership membership, Parking parking, FoundWaits waits) {
    this.membership = membership;
    this.parking = parking;
    this.waits = waits;
    for (int row = 0; row < open.size(); row++) {
      Participant part = Participant.read(open, row);
      switch (open.id(row, 0)) {
        case CollectiveQueue.QUEUED -> queue(part).add(part);
        case CollectiveQueue.PAGES -> queue(part).addPages(part);
        case HELD -> held.add(part);
        default -> givenUp.add(part.communicator());
      }
    }
  }

  /** Takes a batch's calls, as rows of {@link CollectiveRow}. */
  public void add(Rows calls) {
    for (CollectiveRow call = new CollectiveRow(calls); call.next(); ) {
      Participant part = Participant.of(call);
      if (exchange(part) == Exchange.NONE) {
        continue;
      }
      if (part.communicator() != NONE) {
        addNamed(part);
      } else if (call.isBlocking()) {
        held.add(part);
      } else {
        alone(CollectiveMatch.MEMBERS_UNKNOWN, part, NONE);
      }
    }
  }

  /** Rows of {@link CollectiveMatch}, complete after {@link #close}. */
  public Rows meetings() {
    return meetings;
  }

  /**
   * Ends the batch, and gives the calls that are not yet joined.
   *
   * @param reached the time up to which all ranks have been read
   * @param most how many calls of one rank and communicator may be carried
   * @param last whether the run ends here
   */
  public Rows close(long reached, int most, boolean last) {
    Rows open = new Rows(OPEN_WIDTH);
    held.sort(Comparator.comparingLong(Participant::end));
    for (Participant part : held) {
      // Until the trace has passed a call's exit, it may yet create ranks that belong to the call.
      if (last || part.end() < reached) {
        addUnnamed(part);
      } else {
        part.write(HELD, open);
      }
    }
    // The length of an unnamed queue is evidence, so it stays in memory.
    queues.forEach(
        (key, queue) -> {
          if (last) {
            finish(queue);
          } else {
            queue.carry(queue.isUnnamed() ? Integer.MAX_VALUE : most, open);
          }
        });
    givenUp.forEach(
        id -> new Participant(NONE, id, NONE, NONE, 0, 0, false, null).write(GIVEN_UP, open));
    return open;
  }

  private void addNamed(Participant part) {
    if (givenUp.contains(part.communicator())
        || !membership.isMember(part.communicator(), part.rank())) {
      alone(CollectiveMatch.MEMBERS_UNKNOWN, part, NONE);
      return;
    }
    CollectiveQueue queue = queue(part);
    queue.add(part);
    if (queue.ranks() == membership.members(part.communicator()).length) {
      join(queue);
    }
  }

  private void addUnnamed(Participant part) {
    if (!membership.isInWorld(part.rank())) {
      alone(CollectiveMatch.MEMBERS_UNKNOWN, part, NONE);
      return;
    }
    CollectiveQueue queue = queue(part);
    if (queue.add(part)
        > (part.synchronising() ? LONGEST_SYNCHRONISED_QUEUE : LONGEST_UNNAMED_QUEUE)) {
      alone(CollectiveMatch.MEMBERS_UNKNOWN, queue.removeHead(part.rank()), NONE);
    }
    int world = Math.max(1, membership.worldSize(part.end()));
    while (queue.ranks() >= world) {
      Participant first = queue.firstToLeave();
      boolean together =
          queue.lastToEnter().start() <= first.end() || exchange(first) != Exchange.ALL;
      if (together
          && queue.heads().stream().allMatch(head -> head.operation() == first.operation())) {
        join(queue);
      } else {
        alone(CollectiveMatch.MEMBERS_UNKNOWN, queue.removeHead(first.rank()), NONE);
      }
    }
  }

  private void join(CollectiveQueue queue) {
    List<Participant> parts = queue.heads();
    parts.forEach(part -> queue.removeHead(part.rank()));
    if (disagree(parts)) {
      return;
    }
    Participant first = parts.get(0);
    boolean named = first.communicator() != NONE;
    CollectiveInstance instance =
        new CollectiveInstance(
            membership.call(first.operation()),
            parts.size(),
            named ? membership.members(first.communicator()) : new int[0],
            parts);
    CollectiveWaits finder =
        new CollectiveWaits(
            instance, waits, span -> alone(CollectiveMatch.UNEXPLAINED, span, NONE));
    parts.forEach(finder::find);
    // Calls that were joined by their times say nothing about the clocks.
    if (named && instance.isSynchronising()) {
      // Whatever the clocks say, the shortest call is the one that waited least.
      Participant shortest =
          Collections.min(parts, Comparator.comparingLong(part -> part.end() - part.start()));
      parts.stream()
          .filter(part -> part.rank() != shortest.rank())
          .forEach(part -> meet(CollectiveMatch.MET, part, shortest));
    }
  }

  private boolean disagree(List<Participant> parts) {
    Participant model =
        parts.stream().filter(part -> part.root() != NONE).findFirst().orElse(parts.get(0));
    for (Participant part : parts) {
      boolean otherRoot =
          exchange(part).isRooted() && part.root() != NONE && part.root() != model.root();
      if (part.operation() != model.operation() || otherRoot) {
        if (exchange(part) != Exchange.MANAGEMENT) {
          meet(CollectiveMatch.DISAGREED, part, model);
        }
        parts.forEach(each -> alone(CollectiveMatch.UNEXPLAINED, each, NONE));
        return true;
      }
    }
    return false;
  }

  private void finish(CollectiveQueue queue) {
    while (queue.ranks() > 0) {
      List<Participant> parts = queue.heads();
      Participant first = parts.get(0);
      boolean named = first.communicator() != NONE;
      int absent =
          !named
              ? NONE
              : IntStream.of(membership.members(first.communicator()))
                  .filter(member -> !queue.has(member))
                  .min()
                  .orElse(NONE);
      int kind =
          !named
              ? CollectiveMatch.MEMBERS_UNKNOWN
              : exchange(first) == Exchange.MANAGEMENT
                  ? CollectiveMatch.UNEXPLAINED
                  : CollectiveMatch.ABSENT;
      if (!named || !disagree(parts)) {
        parts.forEach(part -> alone(kind, part, absent));
      }
      parts.forEach(part -> queue.removeHead(part.rank()));
    }
  }

  private CollectiveQueue queue(Participant part) {
    long key = part.sequence(membership.call(part.operation()));
    CollectiveQueue queue = queues.get(key);
    if (queue == null) {
      queue = new CollectiveQueue(key, parking);
      queues.put(key, queue);
    }
    return queue;
  }

  private Exchange exchange(Participant part) {
    return membership.call(part.operation()).exchange();
  }

  private void alone(int kind, Participant part, int other) {
    meet(kind, part, Participant.absent(other));
  }

  private void meet(int kind, Participant part, Participant other) {
    meetings.add(
        kind,
        part.communicator(),
        part.rank(),
        part.operation(),
        part.root(),
        part.start(),
        part.end(),
        other.rank(),
        other.operation(),
        other.root(),
        other.start(),
        other.end());
  }
}
