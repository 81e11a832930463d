package io.echogram.server.report;

import io.echogram.schemas.ByteCounts;
import io.echogram.schemas.PlainText;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** Figures and tables for a terminal. */
public final class Words {
  private Words() {}

  static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  public static String count(long number, String thing) {
    return number(number) + " " + thing + (number == 1 ? "" : "s");
  }

  static String bytes(long bytes) {
    return ByteCounts.describe(bytes);
  }

  /** Text from a trace must not steer the terminal. */
  public static String plain(String text) {
    return PlainText.of(text);
  }

  /** Aligns rows under a header: the first columns to the left, the figures to the right. */
  static void table(PrintStream out, int textColumns, List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int column = 0; column < widths.length; column++) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
    }
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String text = plain(row.get(column));
        String padding = " ".repeat(widths[column] - text.length());
        line.append("  ").append(column < textColumns ? text + padding : padding + text);
      }
      out.println(line.toString().stripTrailing());
    }
  }

  /** With three decimals, or a dash if it is not known. */
  static String figure(double value) {
    return Double.isFinite(value) ? String.format(Locale.ROOT, "%.3f", value) : "-";
  }
}
