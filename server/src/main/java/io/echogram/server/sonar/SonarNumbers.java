package io.echogram.server.sonar;

import static io.echogram.schemas.Values.UNKNOWN;

import java.math.BigDecimal;

/** Numbers as a C++ stream writes them. What is unknown is left empty. */
final class SonarNumbers {
  private static final int DIGITS = 6;

  private SonarNumbers() {}

  static String whole(long value) {
    return value == UNKNOWN ? "" : Long.toString(value);
  }

  /** C's {@code %g}. Java's keeps trailing zeros, and is slow for four numbers a message. */
  static String real(double value) {
    if (value == 0 || !Double.isFinite(value)) {
      return value == 0 ? "0" : "";
    }
    int scale = DIGITS - 1 - (int) Math.floor(Math.log10(Math.abs(value)));
    long digits = (long) Math.rint(value * Math.pow(10, scale));
    BigDecimal rounded = BigDecimal.valueOf(digits, scale).stripTrailingZeros();
    int exponent = rounded.precision() - rounded.scale() - 1;
    if (exponent >= -4 && exponent < DIGITS) {
      return rounded.toPlainString();
    }
    return rounded.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }
}
