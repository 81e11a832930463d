package io.echogram.analysis.time;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.measure.time.WaitTotals;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All the waits of one kind that one rank had for another. Times are nanoseconds.
 *
 * @param kind as in {@link Wait}
 * @param call the function in which it waited most
 * @param site where that was called; NONE if unknown, and for collectives, which are kept by name
 * @param timeInCall the part of the time that it waited there
 */
public record LinkWaits(
    int rank,
    int cause,
    int kind,
    long count,
    long time,
    long longest,
    @Nullable String call,
    int site,
    long timeInCall) {
  private static final int[] GROUP = {WaitTotals.RANK, WaitTotals.CAUSE, WaitTotals.KIND};

  /**
   * Shows those of the query's range and rank, by rank, cause and kind, unless they are misjoined.
   */
  public static void forEach(RunView run, Query query, Consumer<LinkWaits> visitor) {
    UnknownWaits unknownWaits = UnknownWaits.of(run);
    run.slices(
        WaitTotals.MEASURE,
        run.settledTotals(query),
        (rows, row) ->
            !unknownWaits.isMisjoined(
                rows.get(row, WaitTotals.KIND), rows.get(row, WaitTotals.SITE)),
        cells -> {
          Rows rows = cells.rows();
          int[] order =
              rows.order(WaitTotals.RANK, WaitTotals.CAUSE, WaitTotals.KIND, WaitTotals.SITE);
          for (int from = 0, to = 0; from < order.length; from = to) {
            while (to < order.length && rows.compare(order[from], order[to], GROUP) == 0) {
              to++;
            }
            visitor.accept(sum(rows, Arrays.copyOfRange(order, from, to), run.catalog()));
          }
        });
  }

  private static LinkWaits sum(Rows rows, int[] cells, Catalog names) {
    long count = 0;
    long time = 0;
    long longest = 0;
    int top = cells[0];
    for (int cell : cells) {
      count += rows.get(cell, WaitTotals.COUNT);
      time += rows.get(cell, WaitTotals.TIME);
      longest = Math.max(longest, rows.get(cell, WaitTotals.LONGEST));
      top = rows.get(cell, WaitTotals.TIME) > rows.get(top, WaitTotals.TIME) ? cell : top;
    }
    int kind = rows.id(top, WaitTotals.KIND);
    long site = rows.get(top, WaitTotals.SITE);
    return new LinkWaits(
        rows.id(top, WaitTotals.RANK),
        rows.id(top, WaitTotals.CAUSE),
        kind,
        count,
        time,
        longest,
        Wait.isInCollective(kind) ? names.text(site) : names.function(site),
        Wait.isInCollective(kind) ? NONE : (int) site,
        rows.get(top, WaitTotals.TIME));
  }
}
