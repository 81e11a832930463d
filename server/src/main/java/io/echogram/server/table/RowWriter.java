package io.echogram.server.table;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.run.Checkpoints;
import io.echogram.analysis.run.Listing;
import io.echogram.schemas.rows.RowView;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Takes a table's values column by column, row after row. What is unknown becomes null. */
public abstract class RowWriter {
  /** Unwinds a table that has given all the rows that were asked for. */
  private static final class Enough extends RuntimeException {
    private static final long serialVersionUID = 1;

    Enough() {
      super(null, null, false, false);
    }
  }

  private static final int CHECKED_ROWS = 1024;

  private final int width;
  private int column = -1;
  private long row = -1;
  private long first;
  private long limit = Long.MAX_VALUE;
  private LongSupplier total = () -> 0;

  protected RowWriter(int width) {
    this.width = width;
  }

  /** Runs {@code table}, keeping only a page of its rows. Gives true if it had more. */
  public final boolean page(long offset, long rows, Runnable table) {
    first = offset;
    limit = rows;
    try {
      table.run();
      return false;
    } catch (Enough e) {
      return true;
    }
  }

  /** Writes a row for each fact of a listing, and spares it those before the page. */
  public final <V extends RowView<V>> void list(Listing<V> facts, Consumer<V> writer) {
    expect(facts::size);
    facts.forEach(Math.max(0, first - row - 1), skipped -> row += skipped, writer);
  }

  /**
   * Tells how to count all the table's rows, which is done only for an answer that may get too
   * long.
   */
  public final void expect(LongSupplier rows) {
    total = rows;
  }

  /**
   * Whether the page will have more than so many times its rows so far. It counts only if the
   * page's limit allows that many.
   */
  public final boolean willGrow(double times) {
    double rows = times * (double) (row - first + 1);
    return row >= first && limit > rows && total.getAsLong() - first > rows;
  }

  public final RowWriter text(@Nullable String value) {
    if (begin(value == null) && value != null) {
      putText(value);
    }
    return end();
  }

  public final RowWriter integer(long value) {
    if (begin(value == UNKNOWN)) {
      putInteger(value);
    }
    return end();
  }

  /** Takes nanoseconds, and writes them as exact seconds. */
  public final RowWriter seconds(long nanos) {
    if (begin(nanos == UNKNOWN)) {
      putSeconds(nanos);
    }
    return end();
  }

  /** NaN and the infinities are unknown. */
  public final RowWriter real(double value) {
    if (begin(!Double.isFinite(value))) {
      putReal(value);
    }
    return end();
  }

  public final RowWriter flag(boolean value) {
    if (begin(false)) {
      putFlag(value);
    }
    return end();
  }

  protected abstract void startColumn(int column);

  protected abstract void putNull();

  protected abstract void putText(String value);

  protected abstract void putInteger(long value);

  protected abstract void putSeconds(long nanos);

  protected abstract void putReal(double value);

  protected abstract void putFlag(boolean value);

  protected abstract void endRow();

  private boolean begin(boolean unknown) {
    column = column + 1 == width ? 0 : column + 1;
    if (column == 0 && ++row - first >= limit) {
      throw new Enough();
    }
    if (column == 0 && row % CHECKED_ROWS == 0) {
      Checkpoints.pass();
    }
    if (row < first) {
      return false;
    }
    startColumn(column);
    if (unknown) {
      putNull();
    }
    return !unknown;
  }

  private RowWriter end() {
    if (column == width - 1 && row >= first) {
      endRow();
    }
    return this;
  }
}
