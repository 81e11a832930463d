package io.echogram.analysis.run;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.schemas.Durations;
import java.math.BigDecimal;

/** A question that needs calls or messages which --keep has dropped. */
public final class DetailDroppedException extends TooLargeException {
  private static final long serialVersionUID = 1;

  DetailDroppedException(long detailFrom) {
    this(
        "--keep has dropped the single calls and messages before " + Durations.describe(detailFrom),
        detailFrom);
  }

  private DetailDroppedException(String why, long detailFrom) {
    super(
        why,
        why
            + ". Ask for a later part of the run, with from="
            + BigDecimal.valueOf(detailFrom, 9).stripTrailingZeros().toPlainString()
            + " or more. Totals and windows still cover the whole run");
  }
}
