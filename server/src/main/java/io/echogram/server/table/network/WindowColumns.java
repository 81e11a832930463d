package io.echogram.server.table.network;

import io.echogram.analysis.network.Windowing;
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;

/** The bounds of a window, as the tables of the network show them. */
final class WindowColumns {
  static final Column START =
      Column.number("window_start_s", "The window's start, a multiple of its width.");
  static final Column END = Column.number("window_end_s", "Its end, which it does not include.");

  private WindowColumns() {}

  static void write(Windowing windows, long window, RowWriter out) {
    long width = windows.scope().width();
    out.seconds(window * width).seconds((window + 1) * width);
  }
}
