package io.echogram.analysis.check;

import java.util.Locale;
import java.util.stream.Stream;

/** What a finding is about. Scripts and {@code --ignore} use the labels, so never rename one. */
public enum FindingKind {
  // Errors in the program.
  DEADLOCK,
  POTENTIAL_DEADLOCK,
  ABORTED,
  LOST_MESSAGE,
  COLLECTIVE_MISMATCH,
  SIZE_MISMATCH,
  TYPE_MISMATCH,
  BUFFER_OVERLAP,
  BUFFER_MODIFIED,
  REQUEST_LEAK,
  INVALID_ARGUMENT,
  // What may be an error.
  HANDLE_LEAK,
  MESSAGE_RACE,
  STALLED,
  /** A fault that a later collector knows, and this release does not. */
  OTHER_FAULT,
  // Lost time.
  LATE_SENDER,
  LATE_RECEIVER,
  COLLECTIVE_WAIT,
  LATE_ROOT,
  EARLY_REDUCE,
  POLLING,
  IMBALANCE,
  HOT_LINK,
  HOT_RANK,
  HOT_NETWORK_LINK,
  TINY_MESSAGES,
  // What the trace cannot tell.
  CLOCK_SKEW,
  CLOCK_DRIFT,
  RECORDING_GAP,
  INCOMPLETE_TRACE,
  ENDS_IN_CALLS,
  UNKNOWN_MEMBERS,
  UNKNOWN_WAITS,
  UNNAMED_CALLS,
  NOT_CHECKED,
  // How a live run is being fed.
  FEED_STOPPED,
  WAITING_FOR_SOURCES,
  CATCHING_UP;

  /** As in "late_sender". */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The kind of a fault, from the label that the collector gave it. */
  static FindingKind ofFault(String label) {
    return Stream.of(values())
        .filter(kind -> kind.label().equals(label))
        .findFirst()
        .orElse(OTHER_FAULT);
  }
}
