package io.echogram.ingest.paje;

/** Why the current line cannot be used. Thrown before the line has had any effect. */
final class BadLine extends RuntimeException {
  private static final long serialVersionUID = 1;

  final String reason;

  BadLine(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }
}
