package io.echogram.processor.store;

/** Rows that each batch replaces. The position in this list is stored: only append. */
public enum Carried {
  WAITING_ENDS,
  RECEIVING_CALLS,
  OPEN_CALLS,
  OPEN_READINGS,
  UNJOINED_COLLECTIVES,
  OPEN_AWAITS
}
