package io.echogram.analysis.replay;

import io.echogram.schemas.Values;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The quickest transfer that has been seen in each class of sizes. */
public final class QuickestTransfers {
  /** The time is in nanoseconds. */
  public record Sample(long bytes, double time) {}

  private final @Nullable Sample[] quickest = new Sample[Long.SIZE + 1];
  private boolean unsized;

  /** Sizes within a factor of two are alike. */
  public static int sizeClass(long bytes) {
    return Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, bytes));
  }

  public void add(long bytes, long nanos) {
    unsized |= bytes == Values.UNKNOWN;
    Sample known = quickest[sizeClass(bytes)];
    double time = (double) nanos;
    if (time >= 0
        && (known == null || time < known.time || (time == known.time && bytes > known.bytes))) {
      quickest[sizeClass(bytes)] = new Sample(Math.max(0, bytes), time);
    }
  }

  /** By rising size. */
  public List<Sample> samples() {
    return Stream.of(quickest).filter(Objects::nonNull).toList();
  }

  public boolean hasUnsized() {
    return unsized;
  }
}
