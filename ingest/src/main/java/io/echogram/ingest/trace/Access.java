package io.echogram.ingest.trace;

/**
 * One call on a file, or several brief ones from one site.
 *
 * @param busy the time inside them
 */
public record Access(int site, String file, Kind kind, long calls, long bytes, long busy) {
  public enum Kind {
    READ,
    WRITE,
    /** Such as opening, flushing and closing. */
    OTHER
  }
}
