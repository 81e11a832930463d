package io.echogram.analysis.match;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Meeting;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.match.Lineup.Part;
import io.echogram.schemas.rows.Layout.Collective;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Joins the ranks' calls into collective operations, and finds who waited in each.
 *
 * <p>On a communicator, the k-th call of each member belongs to the k-th operation. Where the trace
 * names none, the oldest synchronising calls of all ranks are one operation if they are of one kind
 * and share an instant. If not, the one that ends first was on some smaller communicator.
 */
public final class Collectives {
  /** What the join must know of a run. */
  public interface Membership {
    /** A communicator's ranks, sorted and distinct. */
    int[] members(int communicator);

    /** Whether a container has a place in MPI_COMM_WORLD. */
    boolean isInWorld(int rank);

    /** How many such ranks had been created by then. */
    int worldSize(long time);

    /** Whether MPI requires all members to make this call, in the same order. */
    boolean isOrdered(int operation);
  }

  /** The width of the rows that are carried from batch to batch: a state, then a part. */
  public static final int OPEN_WIDTH = 8;

  private static final int QUEUED = 0;
  private static final int HELD = 1;
  private static final int GIVEN_UP = 2;

  /** Calls that a member never answers would otherwise pile up. */
  private static final int MOST_QUEUED = 1 << 18;

  /** No rank gets this far ahead of one that is still leaving an operation of all ranks. */
  private static final int LONGEST_UNNAMED_QUEUE = 256;

  private final Membership membership;
  private final Rows waits;
  private final Rows meetings = new Rows(Meeting.WIDTH);
  private final Map<Integer, Lineup> lineups = new TreeMap<>();
  private final Set<Integer> givenUp = new TreeSet<>();
  private final Deque<Part> held = new ArrayDeque<>();
  private int queued;

  /**
   * @param open what {@link #close} gave for the batch before
   * @param waits where to add rows of {@link Wait}
   */
  public Collectives(Rows open, Membership membership, Rows waits) {
    this.membership = membership;
    this.waits = waits;
    for (int row = 0; row < open.size(); row++) {
      Part part =
          new Part(
              open.id(row, 1),
              open.id(row, 2),
              open.id(row, 3),
              open.id(row, 4),
              open.get(row, 5),
              open.get(row, 6),
              open.get(row, 7) != 0);
      switch (open.id(row, 0)) {
        case QUEUED -> queue(part);
        case HELD -> held.add(part);
        default -> givenUp.add(part.communicator());
      }
    }
  }

  /** Takes a batch's calls, as rows of {@link Collective}. */
  public void add(Rows calls) {
    for (int row = 0; row < calls.size(); row++) {
      Part part =
          new Part(
              calls.id(row, Collective.RANK),
              calls.id(row, Collective.COMMUNICATOR),
              calls.id(row, Collective.OPERATION),
              calls.id(row, Collective.ROOT),
              calls.get(row, Collective.START),
              calls.get(row, Collective.END),
              calls.get(row, Collective.SYNCHRONISING) != 0);
      if (part.communicator() != NONE && membership.isOrdered(part.operation())) {
        addNamed(part);
      } else if (part.communicator() == NONE && part.synchronising()) {
        held.add(part);
      }
    }
  }

  /** Rows of {@link Meeting}, complete after {@link #close}. */
  public Rows meetings() {
    return meetings;
  }

  /**
   * Ends the batch, and gives the calls that are not yet joined.
   *
   * @param watermark the time of the latest event
   * @param last whether the run ends here
   */
  public Rows close(long watermark, boolean last) {
    // Until the trace has passed a call's exit, it may yet create ranks that belong to the call.
    while (!held.isEmpty()
        && (last || held.getFirst().end() < watermark || held.size() > MOST_QUEUED)) {
      addUnnamed(held.removeFirst());
    }
    Rows open = new Rows(OPEN_WIDTH);
    if (last) {
      lineups.forEach(this::finish);
      return open;
    }
    lineups.values().forEach(lineup -> lineup.all().forEach(part -> carry(QUEUED, part, open)));
    held.forEach(part -> carry(HELD, part, open));
    givenUp.forEach(id -> carry(GIVEN_UP, new Part(NONE, id, NONE, NONE, 0, 0, false), open));
    return open;
  }

  private void addNamed(Part part) {
    int[] members = membership.members(part.communicator());
    if (givenUp.contains(part.communicator()) || Arrays.binarySearch(members, part.rank()) < 0) {
      alone(Meeting.MEMBERS_UNKNOWN, part, NONE);
      return;
    }
    queue(part);
    Lineup lineup = lineup(part.communicator());
    if (lineup.ranks() == members.length) {
      join(lineup);
    } else if (queued > MOST_QUEUED) {
      // With one call dropped, the k-th of each member would no longer be the same operation.
      givenUp.add(part.communicator());
      lineup.all().forEach(each -> drop(lineup, each.rank()));
    }
  }

  private void addUnnamed(Part part) {
    if (!membership.isInWorld(part.rank())) {
      alone(Meeting.MEMBERS_UNKNOWN, part, NONE);
      return;
    }
    Lineup lineup = lineup(NONE);
    if (queue(part) > LONGEST_UNNAMED_QUEUE || queued > MOST_QUEUED) {
      drop(lineup, part.rank());
    }
    int world = Math.max(1, membership.worldSize(part.end()));
    while (lineup.ranks() >= world) {
      Part first = lineup.firstToLeave();
      if (lineup.lastToEnter().start() <= first.end()
          && lineup.heads().stream().allMatch(head -> head.operation() == first.operation())) {
        join(lineup);
      } else {
        drop(lineup, first.rank());
      }
    }
  }

  private void join(Lineup lineup) {
    List<Part> parts = lineup.heads();
    Part last = lineup.lastToEnter();
    parts.forEach(part -> lineup.removeHead(part.rank()));
    queued -= parts.size();
    if (disagree(parts) || !last.synchronising()) {
      return;
    }
    // Whatever the clocks say, the shortest call is the one that waited least.
    Part shortest = Collections.min(parts, Comparator.comparingLong(p -> p.end() - p.start()));
    for (Part part : parts) {
      long until = Math.min(last.start(), part.end());
      if (until > part.start()) {
        waits.add(Wait.COLLECTIVE, part.rank(), last.rank(), part.start(), until, part.operation());
      }
      // Calls that were joined by their times say nothing about the clocks.
      if (part.communicator() != NONE && part.rank() != shortest.rank()) {
        meet(Meeting.MET, part, shortest);
      }
    }
  }

  private boolean disagree(List<Part> parts) {
    Part model = parts.stream().filter(p -> p.root() != NONE).findFirst().orElse(parts.get(0));
    for (Part part : parts) {
      boolean otherRoot =
          !part.synchronising() && part.root() != NONE && part.root() != model.root();
      if (part.operation() != model.operation() || otherRoot) {
        meet(Meeting.DISAGREED, part, model);
        return true;
      }
    }
    return false;
  }

  private void finish(int communicator, Lineup lineup) {
    int absent =
        communicator == NONE
            ? NONE
            : IntStream.of(membership.members(communicator))
                .filter(member -> !lineup.has(member))
                .findFirst()
                .orElse(NONE);
    for (Part part : lineup.all()) {
      alone(absent == NONE ? Meeting.MEMBERS_UNKNOWN : Meeting.ABSENT, part, absent);
    }
  }

  private Lineup lineup(int communicator) {
    return lineups.computeIfAbsent(communicator, id -> new Lineup());
  }

  private int queue(Part part) {
    queued++;
    return lineup(part.communicator()).add(part);
  }

  private void drop(Lineup lineup, int rank) {
    queued--;
    alone(Meeting.MEMBERS_UNKNOWN, lineup.removeHead(rank), NONE);
  }

  private void alone(int kind, Part part, int other) {
    meet(kind, part, new Part(other, NONE, NONE, NONE, UNKNOWN, UNKNOWN, false));
  }

  private void meet(int kind, Part part, Part other) {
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

  private static void carry(int state, Part part, Rows open) {
    open.add(
        state,
        part.rank(),
        part.communicator(),
        part.operation(),
        part.root(),
        part.start(),
        part.end(),
        part.synchronising() ? 1 : 0);
  }
}
