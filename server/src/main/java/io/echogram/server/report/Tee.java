package io.echogram.server.report;

import io.echogram.server.table.RowWriter;
import org.jspecify.annotations.Nullable;

/** Passes every row to one writer, and the first so many to a second as well. */
final class Tee extends RowWriter {
  private RowWriter[] targets;
  private long left;

  Tee(int width, RowWriter all, RowWriter some, long rows) {
    super(width);
    targets = new RowWriter[] {all, some};
    left = rows;
  }

  @Override
  protected void startColumn(int column) {}

  @Override
  protected void putNull() {
    putText(null);
  }

  @Override
  protected void putText(@Nullable String value) {
    for (RowWriter target : targets) {
      target.text(value);
    }
  }

  @Override
  protected void putInteger(long value) {
    for (RowWriter target : targets) {
      target.integer(value);
    }
  }

  @Override
  protected void putSeconds(long nanos) {
    for (RowWriter target : targets) {
      target.seconds(nanos);
    }
  }

  @Override
  protected void putReal(double value) {
    for (RowWriter target : targets) {
      target.real(value);
    }
  }

  @Override
  protected void putFlag(boolean value) {
    for (RowWriter target : targets) {
      target.flag(value);
    }
  }

  @Override
  protected void endRow() {
    if (--left == 0) {
      targets = new RowWriter[] {targets[0]};
    }
  }
}
