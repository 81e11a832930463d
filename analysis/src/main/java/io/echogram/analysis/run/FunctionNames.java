package io.echogram.analysis.run;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Callers;
import io.echogram.schemas.avro.Site;
import java.util.List;
import java.util.regex.Pattern;

/** Goes between the full names of functions and those that people say. */
public final class FunctionNames {
  private static final int MOST_LISTED = 5;

  /** A longer name would drown its sentence. */
  private static final int LONGEST_TOLD = 60;

  private static final Pattern PARAMETERS = Pattern.compile("(?<=[\\w>])\\(.+\\)( const)?$");

  private FunctionNames() {}

  /** For a sentence: a long name loses its parameters, as in {@code do_force(...)}. */
  public static String brief(String name) {
    return name.length() <= LONGEST_TOLD ? name : PARAMETERS.matcher(name).replaceFirst("(...)");
  }

  /**
   * The run's name for it, or else the text. {@code sweep} and {@code Grid::sweep} will do for
   * {@code app::Grid::sweep(int)}.
   *
   * @throws BadInputException if several functions fit
   */
  public static String complete(String text, Catalog names) {
    List<String> all = names.sites().stream().map(Site::getFunction).distinct().sorted().toList();
    List<String> fitting = all.stream().filter(name -> Callers.isCalled(name, text)).toList();
    if (all.contains(text) || fitting.isEmpty()) {
      return text;
    }
    if (fitting.size() > 1) {
      throw new BadInputException(
          "'%s' fits %d functions; name one in full: %s"
              .formatted(
                  text,
                  fitting.size(),
                  String.join("; ", fitting.stream().limit(MOST_LISTED).toList())));
    }
    return fitting.get(0);
  }
}
