package io.echogram.ingest.archive;

import org.jspecify.annotations.Nullable;

/** One event file, as {@link TimeMerge} drives it. */
public interface EventFile {
  long END = Long.MAX_VALUE;

  /** Takes a buffer. Until then the stream costs next to nothing. */
  void open() throws Damage;

  /** Reports the events up to a time, or a little past it, and gives the next one's time or END. */
  long advance(long until) throws Damage;

  /** Gives back the buffer and the file; may be called at any time, and more than once. */
  void release();

  /** No more events will come; {@code loss} says why, if some are lost. */
  void ended(@Nullable String loss);

  String position();
}
