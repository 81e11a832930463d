package io.echogram.analysis.replay;

import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One collective operation. It opens when all members have entered. */
public final class Round extends Gate {
  /**
   * As for waits, a rank that left this many times sooner than it had waited was held by the last
   * to come.
   */
  private static final int SOON = 4;

  /** What the rules note of it. */
  public long @Nullable [] stamp;

  private final int[] members;
  private final List<Attendance> parts = new ArrayList<>();
  private boolean sorted;
  private int entered;
  private int firstAbsent;

  Round(int[] members) {
    this.members = members;
  }

  public int size() {
    return members.length;
  }

  /** Those that have been read, by their recorded entry. */
  public List<Attendance> parts() {
    if (!sorted) {
      parts.sort(
          Comparator.comparingLong((Attendance part) -> part.join.entry)
              .thenComparingInt(part -> part.join.rank));
      sorted = true;
      firstAbsent = 0;
    }
    return parts;
  }

  /** Whether a member could not leave before all had entered. */
  public boolean holdsAll(Attendance own) {
    MpiCall.Exchange exchange = own.call.exchange();
    boolean needsAll =
        switch (exchange) {
          case ALL, SPARSE, MANAGEMENT -> true;
          case TO_ROOT ->
              own.root == own.join.rank
                  || (own.root == Values.NONE
                      && parts.stream().allMatch(part -> part.end <= own.end));
          default -> false;
        };
    return needsAll
        && parts.size() == members.length
        && parts().get(parts.size() - 1).join.entry <= own.end;
  }

  /** The entries that a member needed, unless it needed {@linkplain #holdsAll all}. */
  public List<Act> neededBy(Attendance own) {
    List<Act> needed = new ArrayList<>(2);
    MpiCall.Exchange exchange = own.call.exchange();
    Act last = own.join;
    for (Attendance part : parts()) {
      if (part.join.entry > own.end) {
        break;
      }
      last = part.join;
      if (exchange == MpiCall.Exchange.FROM_ROOT
          ? last.rank == own.root
          : exchange == MpiCall.Exchange.PREFIX && precedes(last.rank, own.join.rank)) {
        needed.add(last);
      }
    }
    if (last.entry > own.join.entry
        && (own.end - last.entry) * SOON <= last.entry - own.join.entry) {
      needed.add(last);
    }
    return needed;
  }

  /** Gives true if it was the last member. */
  boolean add(Attendance part) {
    parts.add(part);
    part.round = this;
    sorted = false;
    return parts.size() == members.length;
  }

  void enter(Deque<Track> runnable) {
    if (++entered == members.length) {
      open(runnable);
    }
  }

  @Override
  int keeper() {
    List<Attendance> all = parts();
    while (firstAbsent < all.size() && all.get(firstAbsent).join.isOpen()) {
      firstAbsent++;
    }
    return firstAbsent < all.size() ? all.get(firstAbsent).join.rank : Values.NONE;
  }

  private boolean precedes(int one, int other) {
    int at = 0;
    while (at < members.length - 1 && members[at] != one && members[at] != other) {
      at++;
    }
    return members[at] != other;
  }
}
