package io.echogram.schemas;

/**
 * The form of a source's digest: a version in the upper 24 bits, and a hash of its rows and
 * definitions below. Releases up to 0.2.0 used all 64 bits for a hash of fewer things.
 */
public final class Digest {
  /** Count it up whenever the same trace gives other rows, or they are hashed differently. */
  private static final long VERSION = 0xEC6004;

  private static final int HASH_BITS = 40;

  private Digest() {}

  public static long of(long hash) {
    return VERSION << HASH_BITS | hash >>> (Long.SIZE - HASH_BITS);
  }

  /** Whether it can be compared with one that this release computes. */
  public static boolean isCurrent(long digest) {
    return digest >>> HASH_BITS == VERSION;
  }
}
