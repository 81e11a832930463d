package io.echogram.schemas;

import java.util.List;
import java.util.Locale;

/** Numbers of bytes, for people. */
public final class ByteCounts {
  private static final List<String> UNITS = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");

  private ByteCounts() {}

  /** As in "1.3 GB". */
  public static String describe(long bytes) {
    if (bytes == Values.UNKNOWN) {
      return "unknown";
    }
    int unit = bytes < 1000 ? 0 : (int) Math.log10((double) bytes) / 3;
    return String.format(
        Locale.ROOT,
        unit == 0 ? "%.0f %s" : "%.1f %s",
        bytes / Math.pow(1000, unit),
        UNITS.get(unit));
  }
}
