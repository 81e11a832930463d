package io.echogram.analysis.mpi;

import static io.echogram.schemas.Values.NONE;

import com.carrotsearch.hppc.IntObjectHashMap;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.MpiCall.Exchange;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CompletingCall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One collective operation, made of one call of each member, and the rules for whom each member
 * needed before it could leave. Waits, replays and checks all ask here.
 *
 * <p>The MPI standard decides where it can. Beyond that the times do, since MPI may pass data
 * through any member. Say that rank 0 enters at 0 ms, rank 1 at 10 ms and rank 2 at 100 ms. If rank
 * 0 leaves by 125 ms, within a quarter of the 100 ms that it had waited, then rank 2 was holding it
 * up.
 */
public final class CollectiveInstance {
  /** Whose entry a member needs. */
  public enum Need {
    ALL,
    ROOT,
    /** Those before it in the communicator. */
    LOWER_RANKS,
    NOBODY,
    /** The trace does not tell, and it may be all, as in an MPI_Alltoallv. */
    PERHAPS_ALL,
    /** The trace does not tell, as in a neighbourhood collective. */
    PERHAPS_SOME;

    public boolean isKnown() {
      return this != PERHAPS_ALL && this != PERHAPS_SOME;
    }
  }

  /** A member left "soon" after an entry if that took this many times less than it had waited. */
  private static final int SOON = 4;

  /** Of those that enter at one time, the lowest rank counts as the last. */
  private static final Comparator<Participant> BY_ENTRY =
      (a, b) ->
          a.start() != b.start()
              ? Long.compare(a.start(), b.start())
              : Integer.compare(b.rank(), a.rank());

  private final MpiCall call;
  private final int[] order;
  private final List<Participant> byEntry;
  private final boolean complete;
  private final IntObjectHashMap<Participant> byRank;

  /** In a scan, by rank, the last to enter of it and those before it. */
  private final IntObjectHashMap<Participant> lastOfPrefix = new IntObjectHashMap<>(0);

  private int root = Values.NONE;
  private long firstExit = Long.MAX_VALUE;
  private long lastExit = Long.MIN_VALUE;
  private boolean synchronising = true;

  /**
   * @param order the communicator's ranks by their place in it; empty if that is not known
   * @param entered all {@code size} members, or in a replay those that have been read so far
   */
  public CollectiveInstance(MpiCall call, int size, int[] order, List<Participant> entered) {
    this.call = call;
    this.order = order;
    complete = entered.size() == size;
    byEntry = new ArrayList<>(entered);
    byEntry.sort(BY_ENTRY);
    byRank = new IntObjectHashMap<>(entered.size());
    for (Participant part : entered) {
      byRank.put(part.rank(), part);
      root = Math.max(root, part.root());
      firstExit = Math.min(firstExit, part.end());
      lastExit = Math.max(lastExit, part.end());
      synchronising &= part.synchronising();
    }
    root = complete && !byRank.containsKey(root) ? Values.NONE : root;
    Participant latest = null;
    for (int at = 0;
        call.exchange() == Exchange.PREFIX && at < order.length && byRank.containsKey(order[at]);
        at++) {
      Participant part = byRank.get(order[at]);
      latest = latest == null || part.start() > latest.start() ? part : latest;
      lastOfPrefix.put(part.rank(), latest);
    }
  }

  public MpiCall call() {
    return call;
  }

  /** Whether no member can have left before all had entered, whatever the clocks say. */
  public boolean isSynchronising() {
    return call.exchange() == Exchange.ALL && synchronising;
  }

  public Need need(Participant own) {
    boolean overlapping = complete && firstExit >= last().start();
    return switch (call.exchange()) {
      case ALL -> (isBlocking() ? synchronising : overlapping) ? Need.ALL : Need.PERHAPS_ALL;
      case SPARSE, MANAGEMENT -> overlapping ? Need.ALL : Need.PERHAPS_ALL;
      case FROM_ROOT ->
          root == Values.NONE ? Need.PERHAPS_SOME : own.rank() == root ? Need.NOBODY : Need.ROOT;
      case TO_ROOT -> {
        if (root == Values.NONE) {
          yield own.end() == lastExit ? Need.PERHAPS_ALL : Need.PERHAPS_SOME;
        }
        yield own.rank() == root ? Need.ALL : Need.NOBODY;
      }
      case PREFIX -> order.length > 0 ? Need.LOWER_RANKS : Need.PERHAPS_SOME;
      case NEIGHBOURS, NONE -> Need.PERHAPS_SOME;
    };
  }

  /**
   * The last to enter of those that a member is known to need; itself if there are none. Null if
   * one of them has not been read.
   */
  public @Nullable Participant lastNeeded(Participant own) {
    return switch (need(own)) {
      case ALL -> complete ? last() : null;
      case ROOT -> byRank.get(root);
      case LOWER_RANKS -> lastOfPrefix.get(own.rank());
      case NOBODY, PERHAPS_ALL, PERHAPS_SOME -> own;
    };
  }

  /** The last to enter while a member was waiting for more than it is known to need; or null. */
  public @Nullable Participant lateArrival(Participant own) {
    Participant late = lastBy(own.end());
    return late.start() > Math.max(unexplainedSince(own), own.start()) ? late : null;
  }

  /** From when a member was waiting although those that it is known to need had entered. */
  public long unexplainedSince(Participant own) {
    Participant needed = lastNeeded(own);
    CompletingCall completing = completing(own);
    long waiting =
        completing == null
            ? own.start()
            : completing.polls() == null ? completing.start() : completing.polls().start();
    return needed == null ? Long.MAX_VALUE : Math.max(needed.start(), waiting);
  }

  /** Whether the times show that a member's {@link #lateArrival} was holding it up. */
  public boolean wasHeldUp(Participant own, Participant late) {
    return (own.end() - late.start()) * SOON <= late.start() - unexplainedSince(own);
  }

  /**
   * Whether a replay must keep a member until all have entered. It cannot leave the question open
   * as the waits do, so it keeps the recorded order where the member may have needed all.
   */
  public boolean followedAll(Participant own) {
    Need need = need(own);
    return (need == Need.ALL || need == Need.PERHAPS_ALL)
        && complete
        && last().start() <= own.end();
  }

  /** Those that a replay must keep a member for, unless it {@link #followedAll}. */
  public List<Participant> followed(Participant own) {
    List<Participant> others = new ArrayList<>(2);
    Need need = need(own);
    if (need == Need.ROOT) {
      others.add(byRank.get(root));
    }
    for (int at = 0;
        need == Need.LOWER_RANKS && at < order.length && order[at] != own.rank();
        at++) {
      others.add(byRank.get(order[at]));
    }
    others.removeIf(other -> other == null || other.start() > own.end());
    Participant late = lateArrival(own);
    if (late != null && wasHeldUp(own, late)) {
      others.add(late);
    }
    return others;
  }

  /** Where a member waited; null if the trace does not tell. */
  public @Nullable CompletingCall completing(Participant own) {
    return own.stayOrCall(isBlocking());
  }

  public Participant last() {
    return byEntry.get(byEntry.size() - 1);
  }

  private boolean isBlocking() {
    return call.kind() != MpiCall.Kind.NONBLOCKING_COLLECTIVE;
  }

  private Participant lastBy(long time) {
    int low = 0;
    for (int high = byEntry.size() - 1; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (byEntry.get(middle).start() <= time) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return byEntry.get(low);
  }
}
