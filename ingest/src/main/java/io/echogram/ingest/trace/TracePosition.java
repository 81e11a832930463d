package io.echogram.ingest.trace;

/** Where a source is in its trace. */
public interface TracePosition {
  /** The share read so far, from 0 to 1, or NaN if unknown. Cheap; called from within the sink. */
  double progress();

  /** The same for all parts of one trace, and different for another's. */
  default long fingerprint() {
    return 0;
  }

  /** Where the reader is, as {@code FILE:LINE} or the like. Called from within the sink. */
  String position();
}
