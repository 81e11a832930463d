package io.echogram.analysis.message;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.measure.message.Traffic;
import io.echogram.analysis.measure.message.UnmatchedTotals;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one rank sent to another, or the part of that with one tag or from one function.
 *
 * @param received null if the link has only unmatched sends. It is valid only during the visit
 */
public record LinkTraffic(
    long sender,
    long receiver,
    @Nullable Traffic received,
    long unmatchedSends,
    long unmatchedBytes,
    long tag,
    @Nullable String function) {
  /** For the parameters of the table {@code links}, by sender and receiver. */
  public static void forEach(RunView run, Query query, Consumer<LinkTraffic> visitor) {
    MessageFilter filter = new MessageFilter(run, query);
    String by = query.choice("by", "link", "tag", "function");
    if (filter.needsFacts() || !by.equals("link")) {
      new GroupedLinks(run, query, filter, by).forEach(visitor);
      return;
    }
    UnmatchedSends unmatched = new UnmatchedSends(run, query);
    run.slices(
        Latencies.BY_LINK,
        query,
        MessageFilter.ofCells(Latencies.BY_LINK, query),
        cells -> {
          for (Traffic link = new Traffic(Latencies.BY_LINK, cells); link.next(); ) {
            long id = link.key(0) << 32 | link.key(1);
            unmatched.showBefore(id, visitor);
            visitor.accept(unmatched.take(id, link));
          }
        });
    unmatched.showBefore(Long.MAX_VALUE, visitor);
  }

  /** Those of each link, in the order of the links. */
  private static final class UnmatchedSends {
    private static final int LINK = 0;
    private static final int SENDS = 1;
    private static final int BYTES = 2;

    private final Rows links = new Rows(3);
    private int next;

    UnmatchedSends(RunView run, Query query) {
      run.slices(
          UnmatchedTotals.MEASURE,
          query,
          (rows, row) ->
              rows.get(row, UnmatchedTotals.SENDS) == 1
                  && rows.get(row, UnmatchedTotals.RECEIVER) != NONE,
          this::add);
    }

    void showBefore(long id, Consumer<LinkTraffic> visitor) {
      while (next < links.size() && links.get(next, LINK) < id) {
        visitor.accept(take(links.get(next, LINK), null));
      }
    }

    LinkTraffic take(long id, @Nullable Traffic received) {
      long sends = 0;
      long bytes = received == null || received.bytes() == UNKNOWN ? UNKNOWN : 0;
      if (next < links.size() && links.get(next, LINK) == id) {
        sends = links.get(next, SENDS);
        bytes = links.get(next++, BYTES);
      }
      return new LinkTraffic(id >> 32, id & 0xFFFFFFFFL, received, sends, bytes, UNKNOWN, null);
    }

    private void add(Cells cells) {
      for (int cell : cells.rows().order(UnmatchedTotals.SENDER, UnmatchedTotals.RECEIVER)) {
        long id =
            cells.get(cell, UnmatchedTotals.SENDER) << 32
                | cells.get(cell, UnmatchedTotals.RECEIVER);
        int last = links.size() - 1;
        int row = last >= 0 && links.get(last, LINK) == id ? last : links.add(id, 0, UNKNOWN);
        long sends = cells.get(cell, UnmatchedTotals.ENDS);
        links.set(row, SENDS, links.get(row, SENDS) + sends);
        if (cells.get(cell, UnmatchedTotals.UNSIZED) < sends) {
          links.set(
              row,
              BYTES,
              Math.max(0, links.get(row, BYTES)) + cells.get(cell, UnmatchedTotals.BYTES));
        }
      }
    }
  }
}
