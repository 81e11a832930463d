package io.echogram.analysis.run;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.schemas.rows.Packed;
import io.echogram.schemas.rows.Packing;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Settles the waits of calls that complete several things, such as MPI_Waitall. Its sends, receives
 * and collectives are matched in different partitions, so only a query sees them all. The call's
 * late sender stands, and the longest of its other waits counts for what it lasts beyond that.
 *
 * <p>A server stores what is settled of a long run among the waits, up to {@link
 * Horizon#settledUntil}. Queries then settle only the rest.
 */
public final class RivalWaits {
  /** The settled waits of the calls that were entered from one time until another. */
  public record Stretch(long from, long until, Rows waits) {}

  /** Stored pages of waits or of their cells, and the waits that those lack. */
  record Beside(List<Page> stored, List<Page> rivals) {}

  private static final int CALLS_AT_ONCE = 1 << 17;
  private static final int PAGE_ROWS = 1 << 14;
  private static final long MOST_BYTES = 128 << 20;

  private final List<Page> pages = new ArrayList<>();
  private long bytes;

  private RivalWaits(RunView run, long from) {
    sweep(run, from, Scope.LATEST, CALLS_AT_ONCE, stretch -> keep(stretch.waits));
  }

  /** Reads pages, and again if the server has stored more settled waits meanwhile. */
  static Beside beside(RunView run, Supplier<List<Page>> shelf) {
    while (true) {
      long from = run.settledUntil();
      List<Page> stored = shelf.get();
      if (run.settledUntil() == from) {
        return new Beside(
            stored,
            run.once(
                    List.of(Fact.RIVAL_WAITS, from),
                    RivalWaits.class,
                    same -> new RivalWaits(same, from))
                .pages);
      }
    }
  }

  /** Up to when a server has stored them. */
  public static long storedUntil(RunView run) {
    return run.settledUntil();
  }

  /** Shows what is yet to be stored up to a time, in order and under the first partition's ids. */
  public static void forStoring(
      RunView run, long until, int callsAtOnce, Consumer<Stretch> visitor) {
    sweep(
        run,
        run.settledUntil(),
        until,
        callsAtOnce,
        stretch -> {
          run.forFirstPartition(Fact.WAITS, stretch.waits);
          visitor.accept(stretch);
        });
  }

  private static void sweep(
      RunView run, long from, long until, int callsAtOnce, Consumer<Stretch> visitor) {
    WaitRow longest = new WaitRow(new Rows(Wait.WIDTH));
    long[] begun = {from};
    run.ordered(
        Fact.RIVAL_WAITS,
        Query.between(from, until),
        wait -> wait.since() >= from && wait.since() < until,
        WaitRow.BY_CALL,
        wait -> {
          if (longest.rows().size() >= callsAtOnce && longest.since() != wait.since()) {
            visitor.accept(new Stretch(begun[0], wait.since(), settle(run, longest.rows())));
            begun[0] = wait.since();
            longest.rows().clear();
          }
          if (longest.rows().isEmpty()
              || longest.since() != wait.since()
              || longest.rank() != wait.rank()) {
            longest.add(wait);
          } else if (wait.end() > longest.end()) {
            longest.copy(wait);
          }
        });
    visitor.accept(new Stretch(begun[0], until, settle(run, longest.rows())));
  }

  /** Takes the longest rival of each call, in the order of the calls. */
  private static Rows settle(RunView run, Rows rivals) {
    Rows left = new Rows(Wait.WIDTH);
    if (rivals.isEmpty()) {
      return left;
    }
    Cells calls = new Cells(2, List.of());
    for (WaitRow rival = new WaitRow(rivals); rival.next(); ) {
      calls.at(rival.rank(), rival.since());
    }
    Span span = Span.of(Fact.RIVAL_WAITS, rivals);
    for (Page page : run.storedPages(Fact.WAITS, Query.between(span.first(), Scope.LATEST))) {
      if (page.overlaps(span.first(), span.last() + 1)) {
        for (WaitRow wait = new WaitRow(page.rows()); wait.next(); ) {
          int rival = calls.find(wait.rank(), wait.since(), 0, 0);
          if (rival >= 0) {
            rivals.set(
                rival,
                Wait.START,
                Math.max(wait.end(), rivals.get(rival, Wait.START) + wait.end() - wait.start()));
            rivals.set(rival, Wait.SINCE, wait.end());
          }
        }
      }
    }
    for (WaitRow rival = new WaitRow(rivals); rival.next(); ) {
      if (rival.end() > rival.start()) {
        left.add(rivals, rival.row());
      }
    }
    return left;
  }

  private void keep(Rows waits) {
    for (int from = 0; from < waits.size(); from += PAGE_ROWS) {
      keep(waits, from, Math.min(waits.size(), from + PAGE_ROWS));
    }
  }

  private void keep(Rows waits, int from, int to) {
    Span span = Span.of(Fact.WAITS, waits, from, to);
    byte[] packed = Packing.pack(waits, from, to);
    bytes += packed.length;
    if (bytes > MOST_BYTES) {
      throw new TooLargeException(
          "the waits of calls such as MPI_Waitall need more than " + (MOST_BYTES >> 20) + " MB");
    }
    pages.add(new Page(span.first(), span.last(), 1, () -> new Packed(packed, 0)));
  }
}
