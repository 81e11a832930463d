package io.echogram.processor.core;

import io.echogram.analysis.fact.Message;
import io.echogram.analysis.match.Waits;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Rows;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The tables that a thread fills for each batch. Made anew, they would be tens of megabytes to
 * clear and for the garbage collector to copy. Each method gives an empty one.
 */
final class BufferPool {
  /** What a server's batches need: 24 MB. */
  private static final int USUAL_VALUES = 3 << 20;

  private static final ThreadLocal<BufferPool> KEPT = ThreadLocal.withInitial(BufferPool::new);

  private final Map<Layout, Rows> sections = new EnumMap<>(Layout.class);
  private final Map<Measure, Cells> cells = new HashMap<>();
  private final Rows messages = new Rows(Message.WIDTH);
  private final Cells openCalls = Waits.newTable();

  private BufferPool() {}

  /**
   * Those of a batch that fails are not given back, since a helper may still be writing to them.
   */
  static BufferPool take() {
    BufferPool own = KEPT.get();
    KEPT.remove();
    return own;
  }

  /**
   * @param last whether the batch ended its run. Its tables may then have grown to hold all that
   *     was still open, and are kept only if they have not
   */
  void giveBack(boolean last) {
    if (!last || values() <= USUAL_VALUES) {
      KEPT.set(this);
    }
  }

  private long values() {
    return Stream.of(
            sections.values().stream(),
            cells.values().stream().map(Cells::rows),
            Stream.of(messages, openCalls.rows()))
        .flatMap(tables -> tables)
        .mapToLong(rows -> rows.array().length)
        .sum();
  }

  Rows section(Layout layout) {
    return emptied(sections.computeIfAbsent(layout, first -> new Rows(layout.width(), 0)));
  }

  Rows messages() {
    return emptied(messages);
  }

  Cells cells(Measure measure) {
    return emptied(cells.computeIfAbsent(measure, Measure::newCells));
  }

  Cells openCalls() {
    return emptied(openCalls);
  }

  private static Rows emptied(Rows rows) {
    rows.clear();
    return rows;
  }

  private static Cells emptied(Cells table) {
    table.clear();
    return table;
  }
}
