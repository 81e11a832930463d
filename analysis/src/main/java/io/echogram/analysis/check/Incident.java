package io.echogram.analysis.check;

/**
 * A finding that belongs to a span of the run.
 *
 * @param end how far it is known to have lasted
 * @param ongoing whether a running run is still in it
 */
public record Incident(Finding finding, long start, long end, boolean ongoing) {
  long length() {
    return end - start;
  }
}
