package io.echogram.analysis.match;

import io.echogram.schemas.rows.Rows;
import java.util.List;

/** Waiting ends that are too many to carry from batch to batch, kept on disk by channel. */
public interface Overflow {
  /** How many sends, or receives, it holds. */
  long size(boolean sends);

  /** The oldest ends of a channel; empty if it has none. */
  Rows head(Channel channel);

  /** Removes this many ends from the head. */
  void take(Channel channel, int count);

  /** Adds ends that are younger than all it has for the channel. */
  void append(Channel channel, Rows ends);

  /** The channels that hold sends for a rank. */
  List<Channel> sendsTo(int receiver);

  /** Every channel that held ends before this batch. */
  List<Channel> channels();

  /** Writes what it has held back. A batch ends with this. */
  void flush();
}
