package io.echogram.analysis.message;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.schemas.Values;
import java.util.List;

/**
 * The totals of every link, in one pass over the stored cells. {@link Traffic} also has
 * percentiles, and takes several.
 */
public final class LinkSums {
  /** Takes one link. */
  public interface Visitor {
    /**
     * @param bytes UNKNOWN if no message has a size
     */
    void accept(int sender, int receiver, long messages, long bytes, long meanLatency);
  }

  private static final int MESSAGES = 1;
  private static final int BYTES = 2;
  private static final int UNSIZED = 3;
  private static final int LATENCY = 4;

  private LinkSums() {}

  /** Shows the links that a filter keeps cells of, in no order. */
  public static void forEach(RunView run, Query range, Slice.Filter filter, Visitor visitor) {
    Cells links =
        new Cells(1, List.of(Cells.Fold.SUM, Cells.Fold.SUM, Cells.Fold.SUM, Cells.Fold.REAL_SUM));
    run.unmerged(
        Latencies.BY_LINK,
        range,
        (rows, row) -> {
          if (filter.keeps(rows, row)) {
            int link = links.at(rows.get(row, 0) << Integer.SIZE | rows.get(row, 1));
            long messages = Latencies.get(rows, row, Latencies.MESSAGES);
            links.add(link, MESSAGES, messages);
            links.add(link, BYTES, Latencies.get(rows, row, Latencies.BYTES));
            links.add(link, UNSIZED, Latencies.get(rows, row, Latencies.UNSIZED));
            links.addReal(link, LATENCY, Latencies.latency(rows, row));
          }
        });
    for (int link = 0; link < links.size(); link++) {
      long messages = links.get(link, MESSAGES);
      visitor.accept(
          (int) (links.get(link, 0) >> Integer.SIZE),
          (int) links.get(link, 0),
          messages,
          links.get(link, UNSIZED) < messages ? links.get(link, BYTES) : Values.UNKNOWN,
          Math.round(links.rows().real(link, LATENCY) / messages));
    }
  }
}
