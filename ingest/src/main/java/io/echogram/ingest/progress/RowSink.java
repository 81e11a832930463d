package io.echogram.ingest.progress;

import io.echogram.schemas.rows.Layout;

/** Takes a rank's rows. */
public interface RowSink {
  void add(Layout layout, int rank, long[] row);
}
