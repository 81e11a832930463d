package io.echogram.schemas;

import java.util.List;
import java.util.Locale;

/** Amounts of data as people read them. */
public final class Bytes {
  private static final List<String> UNITS = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");

  private Bytes() {}

  /** As in "1.5 MB". */
  public static String describe(long bytes) {
    int unit = bytes < 1000 ? 0 : (int) Math.log10((double) bytes) / 3;
    return String.format(
        Locale.ROOT,
        unit == 0 ? "%.0f %s" : "%.1f %s",
        bytes / Math.pow(1000, unit),
        UNITS.get(unit));
  }
}
