package io.echogram.analysis.check;

import static io.echogram.schemas.anomaly.Severity.ERROR;
import static io.echogram.schemas.anomaly.Severity.NOTE;
import static io.echogram.schemas.anomaly.Severity.WARNING;

import io.echogram.schemas.anomaly.Severity;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a finding is about. Scripts and {@code --ignore} use the labels, so never rename one. */
public enum FindingKind {
  DEADLOCK(ERROR),
  POTENTIAL_DEADLOCK(ERROR),
  TIME_LIMIT(ERROR),
  ABORTED(ERROR),
  LOST_MESSAGE(ERROR),
  COLLECTIVE_MISMATCH(ERROR),
  SIZE_MISMATCH(ERROR),
  TYPE_MISMATCH(ERROR),
  BUFFER_OVERLAP(ERROR),
  BUFFER_MODIFIED(ERROR),
  BUFFER_FREED(ERROR),
  WINDOW_RACE(ERROR),
  EPOCH_ERROR(ERROR),
  REQUEST_LEAK(ERROR),
  INVALID_ARGUMENT(ERROR),
  HANDLE_LEAK(WARNING),
  STALLED(WARNING),
  SLOWDOWN(WARNING),
  MEMORY_GROWTH(WARNING),
  FEED_STOPPED(WARNING),
  CLOCK_SKEW(WARNING),
  LATE_SENDER(WARNING),
  LATE_RECEIVER(WARNING),
  COLLECTIVE_WAIT(WARNING),
  LATE_ROOT(WARNING),
  EARLY_REDUCE(WARNING),
  POLLING(WARNING),
  IMBALANCE(WARNING),
  THREAD_IMBALANCE(WARNING),
  IO_BOUND(WARNING),
  CPU_STARVED(WARNING),
  HOT_LINK(WARNING),
  HOT_RANK(WARNING),
  HOT_NETWORK_LINK(WARNING),
  TINY_MESSAGES(WARNING),
  MESSAGE_RACE(NOTE),
  CLOCK_DRIFT(NOTE),
  RECORDING_GAP(NOTE),
  INCOMPLETE_TRACE(NOTE),
  ENDS_IN_CALLS(NOTE),
  UNKNOWN_MEMBERS(NOTE),
  UNKNOWN_WAITS(NOTE),
  UNNAMED_CALLS(NOTE),
  NOT_CHECKED(NOTE),
  WAITING_FOR_SOURCES(NOTE),
  CATCHING_UP(NOTE),
  /** A fault that a later collector knows, and this release does not. */
  OTHER_FAULT(NOTE);

  final Severity severity;

  FindingKind(Severity severity) {
    this.severity = severity;
  }

  /** See {@link Finding}. */
  Finding finding(String message, String evidence, String nextStep, double cost) {
    return new Finding(
        severity, this, message, evidence, nextStep, cost, null, null, List.of(), List.of(),
        List.of());
  }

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
