package io.echogram.analysis.run;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.schemas.rows.Packed;
import io.echogram.schemas.rows.Packing;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.List;

/**
 * Settles the waits of calls that complete several things, such as MPI_Waitall. Its sends, receives
 * and collectives are matched in different partitions, so only a query sees them all. The call's
 * late sender stands, and the longest of its other waits counts for what it lasts beyond that.
 */
public final class RivalWaits {
  private static final int CALLS_AT_ONCE = 1 << 17;
  private static final int PAGE_ROWS = 1 << 14;
  private static final long MOST_BYTES = 128 << 20;

  private final List<Page> pages = new ArrayList<>();
  private long bytes;

  private RivalWaits(RunView run) {
    WaitRow longest = new WaitRow(new Rows(Wait.WIDTH));
    run.ordered(
        Fact.RIVAL_WAITS,
        Query.ALL,
        wait -> true,
        WaitRow.BY_CALL,
        wait -> {
          if (longest.rows().isEmpty()
              || longest.since() != wait.since()
              || longest.rank() != wait.rank()) {
            if (longest.rows().size() == CALLS_AT_ONCE) {
              settle(run, longest.rows());
              longest.rows().clear();
            }
            longest.add(wait);
          } else if (wait.end() > longest.end()) {
            longest.copy(wait);
          }
        });
    settle(run, longest.rows());
  }

  /** Rows of {@link Fact#WAITS} that are on no shelf. */
  public static List<Page> pages(RunView run) {
    return run.once(RivalWaits.class, RivalWaits::new).pages;
  }

  /** Takes the longest rival of each call, in the order of the calls. */
  private void settle(RunView run, Rows rivals) {
    if (rivals.isEmpty()) {
      return;
    }
    Cells calls = new Cells(2, List.of());
    for (WaitRow rival = new WaitRow(rivals); rival.next(); ) {
      calls.at(rival.rank(), rival.since());
    }
    Span span = Span.of(Fact.RIVAL_WAITS, rivals);
    for (Page page : run.pages(Fact.WAITS)) {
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
    Rows left = new Rows(Wait.WIDTH);
    for (WaitRow rival = new WaitRow(rivals); rival.next(); ) {
      if (rival.end() > rival.start()) {
        left.add(rivals, rival.row());
      }
    }
    for (int from = 0; from < left.size(); from += PAGE_ROWS) {
      keep(left, from, Math.min(left.size(), from + PAGE_ROWS));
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
