package io.echogram.analysis.network;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.schemas.avro.NetworkLink;

/** The traffic on something over some time. */
public final class Load {
  public long messages;
  long unsized;
  public long bytes;

  /** The time in transfer, added up over the messages. */
  double nanos;

  /** UNKNOWN if there were messages and none had a size. */
  static long knownBytes(long messages, long unsized, long bytes) {
    return bytes == 0 && unsized > 0 && unsized == messages ? UNKNOWN : bytes;
  }

  void add(long messages, long unsized, long bytes, double nanos) {
    this.messages += messages;
    this.unsized += unsized;
    this.bytes += bytes;
    this.nanos += nanos;
  }

  public long knownBytes() {
    return knownBytes(messages, unsized, bytes);
  }

  /**
   * The share of what a link could have carried in a span; NaN if unknown. A link that is not
   * shared gives its whole capacity to each flow, so flows that overlap add to what it could carry.
   */
  double utilisation(NetworkLink link, long span) {
    double offered = link.getShared() ? (double) span : Math.max((double) span, nanos);
    return span == 0 || knownBytes() == UNKNOWN
        ? Double.NaN
        : (double) bytes / (link.getBytesPerS() * offered / 1e9);
  }
}
