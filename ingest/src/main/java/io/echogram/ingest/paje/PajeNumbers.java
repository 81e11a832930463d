package io.echogram.ingest.paje;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.text.BadLine;
import io.echogram.schemas.Limits;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Reads the numbers of a line. Times never pass through a double, which would lose nanoseconds. */
final class PajeNumbers {
  private static final int LONG_DIGITS = 18;
  private static final int LONGEST_NUMBER = 400;
  private static final BigDecimal LATEST = BigDecimal.valueOf(Limits.TIME_NS);

  private final PajeLines lines;
  private final BigDecimal nanosPerUnit;

  /** By the count of decimals: the nanoseconds in the last digit, or 0 if that is not whole. */
  private final long[] step = new long[LONG_DIGITS + 2];

  private final long[] mostSteps = new long[LONG_DIGITS + 2];

  private long lastHead;
  private long lastTail;
  private int lastLength;
  private long lastTime;

  PajeNumbers(PajeLines lines, long nanosPerUnit) {
    this.lines = lines;
    this.nanosPerUnit = BigDecimal.valueOf(nanosPerUnit);
    long nanos = nanosPerUnit;
    for (int decimals = 0; nanos > 0; decimals++) {
      step[decimals] = nanos;
      mostSteps[decimals] = Limits.TIME_NS / nanos;
      nanos = nanos % 10 == 0 ? nanos / 10 : 0;
    }
  }

  /** Nanoseconds, rounded to the nearest. */
  long time(int field) {
    int length = lines.length(field);
    if (length <= Long.BYTES || length > 2 * Long.BYTES) {
      return parseTime(field);
    }
    // A simulator writes many events at one time.
    long head = lines.word(lines.from[field]);
    long tail = lines.word(lines.to[field] - Long.BYTES);
    if (tail != lastTail || head != lastHead || length != lastLength) {
      lastTime = parseTime(field);
      lastHead = head;
      lastTail = tail;
      lastLength = length;
    }
    return lastTime;
  }

  private long parseTime(int field) {
    byte[] b = lines.bytes;
    int start = lines.from[field];
    int end = lines.to[field];
    if (end - start > LONG_DIGITS || end == start) {
      return unusualTime(field);
    }
    long digits = 0;
    int point = -1;
    for (int at = start; at < end; at++) {
      int digit = b[at] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (digit == '.' - '0' && point < 0 && at > start) {
        point = at;
      } else {
        return unusualTime(field);
      }
    }
    int decimals = point < 0 ? 0 : end - point - 1;
    return digits < mostSteps[decimals] ? digits * step[decimals] : unusualTime(field);
  }

  private long unusualTime(int field) {
    BigDecimal units = decimal(field, "time");
    // Rounding a number with a huge exponent would take minutes, so look at its size first.
    long magnitude = (long) units.precision() - units.scale();
    if (units.signum() == 0 || magnitude < -2 * LONG_DIGITS) {
      return 0;
    }
    if (magnitude <= 2 * LONG_DIGITS) {
      BigDecimal nanos = units.multiply(nanosPerUnit).setScale(0, RoundingMode.HALF_UP);
      if (nanos.abs().compareTo(LATEST) <= 0) {
        return nanos.longValue();
      }
    }
    throw new BadLine(
        "the time " + lines.quoted(field) + " is beyond 126 years; check --time-unit");
  }

  double value(int field) {
    double value = decimal(field, "value").doubleValue();
    if (Double.isInfinite(value)) {
      throw new BadLine("the value " + lines.quoted(field) + " is too large");
    }
    return value;
  }

  private BigDecimal decimal(int field, String what) {
    try {
      if (lines.length(field) <= LONGEST_NUMBER) {
        return new BigDecimal(lines.text(field));
      }
    } catch (NumberFormatException e) {
      if (lines.text(field).matches("-?\\d+,\\d+")) {
        throw new BadLine("the " + what + " " + lines.quoted(field) + " has a decimal comma");
      }
    }
    throw new BadLine("the " + what + " " + lines.quoted(field) + " is not a number");
  }

  /** A count of bytes; UNKNOWN if the field is absent, NA or negative. */
  long size(int field) {
    if (field >= lines.fields) {
      return UNKNOWN;
    }
    byte[] b = lines.bytes;
    int start = lines.from[field];
    int end = lines.to[field];
    if (end == start || b[start] < '0' || b[start] > '9') {
      return UNKNOWN;
    }
    long size = 0;
    for (int at = start; at < end; at++) {
      int digit = b[at] - '0';
      if (digit < 0 || digit > 9 || at - start == LONG_DIGITS) {
        return unusualSize(field);
      }
      size = size * 10 + digit;
    }
    return size;
  }

  private long unusualSize(int field) {
    double size = decimal(field, "size").doubleValue();
    if (size >= 1e18) {
      throw new BadLine("the size " + lines.quoted(field) + " is too large");
    }
    return Math.round(size);
  }
}
