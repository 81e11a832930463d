package io.echogram.schemas;

import java.util.regex.Pattern;

/** Text from an input, as it may reach a terminal. */
public final class PlainText {
  /** Control characters, line breaks, and the marks that turn the direction of text. */
  public static final Pattern CONTROLS =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u061C\\u200E\\u200F\\u202A-\\u202E\\u2066-\\u2069]");

  private PlainText() {}

  public static String of(String text) {
    return CONTROLS.matcher(text).replaceAll("?");
  }
}
