package io.echogram.analysis.check;

import io.echogram.schemas.rows.WindowRow;

/** One contiguous piece of a one-sided access, in bytes of its target's window. */
final class WindowAccess {
  static final long PENDING = Long.MAX_VALUE;

  final int rank;
  final int target;
  final int site;
  final long time;
  final WindowRow.Event event;
  final WindowRow.Epoch epoch;
  final int reduction;
  final int type;
  final long from;
  final long to;

  /** Under a lock, when the call that completed it was entered. */
  long completed = PENDING;

  /**
   * @param unit the target's displacement unit
   */
  WindowAccess(WindowRow row, long unit) {
    rank = row.rank();
    target = row.target();
    site = row.site();
    time = row.time();
    event = row.event();
    epoch = row.epoch();
    reduction = row.reduction();
    type = row.type();
    from = row.displacement() * unit + row.from();
    to = row.displacement() * unit + row.to();
  }

  /** Whether whatever conflicts with another also conflicts with this later one. */
  boolean supersedes(WindowAccess other) {
    return rank == other.rank
        && event == other.event
        && epoch == other.epoch
        && reduction == other.reduction;
  }
}
