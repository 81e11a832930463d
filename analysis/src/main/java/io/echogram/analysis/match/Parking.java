package io.echogram.analysis.match;

import io.echogram.schemas.rows.Rows;
import org.jspecify.annotations.Nullable;

/** Rows that are too many to carry from batch to batch, kept on disk under two numbers. */
public interface Parking {
  /** Removes the rows under a key, and gives them; null if there are none. */
  @Nullable Rows take(long group, long page);

  /** The key must be free. */
  void put(long group, long page, Rows rows);
}
