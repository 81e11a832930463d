package io.echogram.analysis.match;

import io.echogram.analysis.fact.Wait;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.MpiCall.Exchange;
import io.echogram.schemas.MpiCall.Kind;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.Stay;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Who waited for whom in one collective operation.
 *
 * <p>Where the operation and its root do not say whom a rank needed, the times must: it waited for
 * the last to enter before it left, if it left soon after that.
 */
final class CollectiveWaits {
  /** "Soon" is this many times shorter than the wait. */
  private static final int SOON = 4;

  private final List<Entrant> parts;
  private final MpiCall call;
  private final FoundWaits found;
  private final Consumer<Entrant> unexplained;
  private final List<Entrant> byEntry;

  /**
   * @param unexplained told the spans that may have been waits
   */
  CollectiveWaits(
      List<Entrant> parts, MpiCall call, FoundWaits found, Consumer<Entrant> unexplained) {
    this.parts = parts;
    this.call = call;
    this.found = found;
    this.unexplained = unexplained;
    byEntry =
        parts.stream()
            .sorted(Comparator.comparingLong(Entrant::start).thenComparingInt(part -> -part.rank()))
            .toList();
  }

  /**
   * @param order the communicator's ranks by their place in it; empty if it is not named
   */
  void find(int[] order) {
    Exchange exchange = call.exchange();
    Entrant last = byEntry.get(byEntry.size() - 1);
    int named = parts.stream().mapToInt(Entrant::root).max().orElseThrow();
    Entrant root = parts.stream().filter(part -> part.rank() == named).findFirst().orElse(null);
    if (needsAll(last)) {
      parts.forEach(part -> add(Wait.COLLECTIVE, part, last, Values.UNKNOWN));
    } else if (exchange.isRooted() && root != null) {
      for (Entrant part : parts) {
        if (exchange == Exchange.TO_ROOT && part.rank() == root.rank()) {
          add(Wait.EARLY_REDUCE, part, last, Values.UNKNOWN);
        } else {
          afterNeeded(Wait.LATE_ROOT, part, exchange == Exchange.FROM_ROOT ? root : part);
        }
      }
    } else if (exchange == Exchange.PREFIX && order.length > 0) {
      scan(order);
    } else {
      int kind =
          exchange == Exchange.FROM_ROOT
              ? Wait.LATE_ROOT
              : exchange == Exchange.TO_ROOT ? Wait.EARLY_REDUCE : Wait.COLLECTIVE;
      parts.forEach(part -> byTimes(kind, part, Values.UNKNOWN, true));
    }
  }

  private boolean needsAll(Entrant last) {
    return switch (call.exchange()) {
      case ALL ->
          (call.kind() == Kind.NONBLOCKING_COLLECTIVE
              ? parts.stream().allMatch(part -> part.end() >= last.start())
              : parts.stream().allMatch(Entrant::synchronising));
      case SPARSE, MANAGEMENT -> parts.stream().allMatch(part -> part.end() >= last.start());
      default -> false;
    };
  }

  private void scan(int[] order) {
    Map<Integer, Entrant> byRank =
        parts.stream().collect(Collectors.toMap(Entrant::rank, part -> part));
    Entrant latest = null;
    for (int rank : order) {
      Entrant part = Objects.requireNonNull(byRank.get(rank));
      latest = latest == null || part.start() > latest.start() ? part : latest;
      afterNeeded(Wait.COLLECTIVE, part, latest);
    }
  }

  /**
   * Beyond the rank that it needs, a rank can be held up by one that MPI passes the data through.
   */
  private void afterNeeded(int kind, Entrant part, Entrant needed) {
    add(kind, part, needed, Values.UNKNOWN);
    byTimes(Wait.COLLECTIVE, part, needed.start(), false);
  }

  private void byTimes(int kind, Entrant part, long from, boolean onlyEvidence) {
    Entrant late = lastBefore(part.end());
    Stay stay = stay(part);
    long since =
        Math.max(
            from,
            stay == null
                ? part.start()
                : stay.polls() == null ? stay.start() : stay.polls().start());
    if (late.start() <= Math.max(since, part.start())) {
      return;
    }
    if ((part.end() - late.start()) * SOON <= late.start() - since) {
      add(kind, part, late, from);
    } else if (onlyEvidence) {
      unexplained.accept(part.between(since, late.start()));
    }
  }

  private Entrant lastBefore(long time) {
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

  private void add(int kind, Entrant part, Entrant cause, long from) {
    if (cause.start() <= part.start()) {
      return;
    }
    Stay stay = stay(part);
    if (stay == null) {
      unexplained.accept(part.between(part.start(), Math.min(part.end(), cause.start())));
    } else {
      found.add(kind, part.rank(), cause.rank(), part.operation(), stay, from, cause.start());
    }
  }

  /** A blocking call is its own stay, even where the trace has no frame for it. */
  private @Nullable Stay stay(Entrant part) {
    return part.stay() != null || call.kind() == Kind.NONBLOCKING_COLLECTIVE
        ? part.stay()
        : new Stay(Values.NONE, Values.UNKNOWN, part.start(), 0, part.end(), false, null);
  }
}
