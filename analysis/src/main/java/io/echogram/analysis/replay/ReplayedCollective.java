package io.echogram.analysis.replay;

import com.carrotsearch.hppc.IntObjectHashMap;
import io.echogram.analysis.mpi.CollectiveInstance;
import io.echogram.schemas.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link CollectiveInstance} as a replay reads it. It opens when all members have entered. */
public final class ReplayedCollective extends Dependency {
  /** What the rules note of it. */
  public long @Nullable [] stamp;

  private final int[] members;
  private final List<ReplayedParticipant> parts = new ArrayList<>();
  private final IntObjectHashMap<ReplayEvent> joins = new IntObjectHashMap<>();
  private @Nullable CollectiveInstance instance;
  private int entered;
  private int firstAbsent;

  ReplayedCollective(int[] members) {
    this.members = members;
  }

  public int size() {
    return members.length;
  }

  /** The entries of the members that have been read. */
  public List<ReplayEvent> joins() {
    return parts.stream().map(part -> part.join).toList();
  }

  /** Whether a member cannot leave before all have entered. */
  public boolean holdsAll(ReplayedParticipant own) {
    return instance().followedAll(own.recorded);
  }

  /** The entries that a member needs, unless it needs {@linkplain #holdsAll all}. */
  public List<ReplayEvent> neededBy(ReplayedParticipant own) {
    return instance().followed(own.recorded).stream()
        .map(other -> joins.get(other.rank()))
        .toList();
  }

  /** When the last of those that a member needs entered in the recording. */
  public long readyAt(ReplayedParticipant own) {
    return holdsAll(own)
        ? instance().last().start()
        : neededBy(own).stream().mapToLong(join -> join.entry).reduce(own.join.entry, Math::max);
  }

  /** Gives true if it was the last member. */
  boolean add(ReplayedParticipant part) {
    parts.add(part);
    joins.put(part.join.rank, part.join);
    part.collective = this;
    instance = null;
    return parts.size() == members.length;
  }

  void enter(Deque<RankQueue> runnable) {
    if (++entered == members.length) {
      open(runnable);
    }
  }

  @Override
  int awaitedRank() {
    instance();
    while (firstAbsent < parts.size() && parts.get(firstAbsent).join.isOpen()) {
      firstAbsent++;
    }
    return firstAbsent < parts.size() ? parts.get(firstAbsent).join.rank : Values.NONE;
  }

  /** Also sorts the parts, so that the order of reading does not show. */
  private CollectiveInstance instance() {
    if (instance == null) {
      parts.sort(
          Comparator.comparingLong((ReplayedParticipant part) -> part.join.entry)
              .thenComparingInt(part -> part.join.rank));
      firstAbsent = 0;
      instance =
          new CollectiveInstance(
              parts.get(0).call,
              members.length,
              members,
              parts.stream().map(part -> part.recorded).toList());
    }
    return instance;
  }
}
