package io.echogram.analysis.run;

import java.util.regex.Pattern;

/** Takes the folders out of paths. Findings and reports are passed on, so they name only files. */
public final class Folders {
  private static final Pattern IN_TEXT = Pattern.compile("(?<=^|[\"'( ])/(?:[^/\\s\"]+/)+");

  private Folders() {}

  /**
   * For a path, which may have a line after it. A relative one stays as the program's build had it.
   */
  public static String omit(String path) {
    return path.startsWith("/") ? path.substring(path.lastIndexOf('/') + 1) : path;
  }

  /** For text that came with its paths in it, such as the names in a trace. */
  public static String omitInText(String text) {
    return text.indexOf('/') < 0 ? text : IN_TEXT.matcher(text).replaceAll("");
  }

  /** For an anomaly's position, or its detail, which may repeat the folder of that position. */
  public static String omit(String text, String position) {
    String folder = position.substring(0, position.lastIndexOf('/') + 1);
    return omitInText(folder.length() > 1 ? text.replace(folder, "") : text);
  }
}
