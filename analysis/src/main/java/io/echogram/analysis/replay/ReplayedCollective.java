package io.echogram.analysis.replay;

import com.carrotsearch.hppc.IntObjectHashMap;
import io.echogram.analysis.mpi.CollectiveInstance;
import io.echogram.schemas.Values;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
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

  /** Null if that member has not been read. */
  public @Nullable ReplayEvent join(int rank) {
    return joins.get(rank);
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

  /** As {@link #holdsAll}, but a root must also wait for those that it scatters large blocks to. */
  public boolean awaitsAll(ReplayedParticipant own) {
    return holdsAll(own)
        || (own.root() == own.join.rank
            && own.hasLargeBlocks()
            && parts.size() == members.length
            && instance().last().start() <= own.end());
  }

  /** As {@link #neededBy}, but a member with a large block must also wait for the root. */
  public List<ReplayEvent> awaitedBy(ReplayedParticipant own) {
    ReplayEvent root = own.hasLargeBlocks() ? join(own.root()) : null;
    return root == null || root.entry > own.end() ? neededBy(own) : List.of(root);
  }

  /** When the last of those that a member awaits entered in the recording. */
  public long readyAt(ReplayedParticipant own) {
    return awaitsAll(own)
        ? instance().last().start()
        : awaitedBy(own).stream().mapToLong(join -> join.entry).reduce(own.join.entry, Math::max);
  }

  /** As {@link #readyAt}, for each time in the stamps of those that have entered. */
  public long[] readyStamp(ReplayedParticipant own) {
    if (!awaitsAll(own)) {
      return latest(awaitedBy(own), own);
    }
    stamp = stamp == null ? latest(joins(), own) : stamp;
    return stamp;
  }

  private static long[] latest(List<ReplayEvent> joins, ReplayedParticipant own) {
    long[] latest = own.join.stamp().clone();
    for (ReplayEvent join : joins) {
      long[] stamp = Objects.requireNonNullElse(join.stamp, latest);
      for (int at = 0; at < latest.length; at++) {
        latest[at] = Math.max(latest[at], stamp[at]);
      }
    }
    return latest;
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
          (a, b) ->
              a.join.entry != b.join.entry
                  ? Long.compare(a.join.entry, b.join.entry)
                  : a.join.rank - b.join.rank);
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
