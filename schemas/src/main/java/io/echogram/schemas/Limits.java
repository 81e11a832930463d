package io.echogram.schemas;

/** What an input may not exceed. Each is far above real use and fits the launcher's heap. */
public final class Limits {
  public static final int LINE_BYTES = 16 << 20;
  public static final int NAME_CHARS = 16 << 10;
  public static final int NESTING = 100_000;
  public static final int OPEN_CALLS = 1_000_000;
  public static final int CONTAINERS = 500_000;
  public static final int SOURCES = 1024;
  public static final int NAMES = 1_000_000;
  public static final int ALL_NAMES_CHARS = 48 << 20;

  /** Decompressed bytes per compressed byte; traces reach about 50, a bomb 1,000. */
  public static final int COMPRESSION_RATIO = 500;

  /** The ratio is not held against the first bytes, where a header can repeat itself. */
  public static final long COMPRESSION_GRACE_BYTES = 64 << 20;

  /** About 126 years either side of 0, so that the difference of two times fits a long. */
  public static final long TIME_NS = 4_000_000_000_000_000_000L;

  private Limits() {}
}
