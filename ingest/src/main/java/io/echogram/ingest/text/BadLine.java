package io.echogram.ingest.text;

/** Why the current line cannot be used. Thrown before the line has had any effect. */
public final class BadLine extends RuntimeException {
  private static final long serialVersionUID = 1;

  public final String reason;

  public BadLine(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }
}
