package io.echogram.analysis.run;

import io.echogram.schemas.avro.Container;
import io.echogram.schemas.avro.Site;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes the folders out of paths. Findings and reports are passed on, so they name only files. */
public final class Folders {
  private static final Pattern IN_TEXT = Pattern.compile("(?<=^|[\"'( ])/(?:[^/\\s\"]+/)+");

  /** Folders can have blanks, so this reaches to the last slash that is not that of a rate. */
  private static final Pattern IN_DETAIL = Pattern.compile("(?<=^|[\"'(= ])/.*/(?!(?<=B/)s\\b)");

  private static final Pattern NEXT_PATH = Pattern.compile("(?=[\"'(= ]/)");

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

  /**
   * The same for a sentence, in which a run's own names stay whole even if they look like paths.
   */
  public static UnaryOperator<String> omitBesideNames(Catalog catalog) {
    List<String> names =
        Stream.concat(
                catalog.sites().stream().map(Site::getFunction),
                catalog.containers().stream().map(Container::getName))
            .filter(name -> name.indexOf('/') >= 0 && IN_TEXT.matcher(name + "/").find())
            .distinct()
            .toList();
    return text ->
        text.indexOf('/') < 0
            ? text
            : IN_TEXT
                .matcher(text)
                .replaceAll(
                    path ->
                        names.stream().anyMatch(name -> covers(name, text, path.start()))
                            ? "$0"
                            : "");
  }

  private static boolean covers(String name, String text, int at) {
    int start = text.lastIndexOf(name, at);
    return start >= 0 && at < start + name.length();
  }

  /** For an anomaly's position, or its detail, which may repeat the folder of that position. */
  public static String omit(String text, String position) {
    String folder = position.substring(0, position.lastIndexOf('/') + 1);
    String relative =
        NEXT_PATH
            .splitAsStream(text)
            .map(part -> IN_DETAIL.matcher(part).replaceFirst(""))
            .collect(Collectors.joining());
    return folder.length() > 1 ? relative.replace(folder, "") : relative;
  }
}
