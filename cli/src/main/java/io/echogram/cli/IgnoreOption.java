package io.echogram.cli;

import io.echogram.analysis.check.Finding;
import io.echogram.schemas.BadInputException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The findings that a user has silenced. */
final class IgnoreOption {
  private static final Pattern RULE =
      Pattern.compile("(?<kind>[a-z_]+)|(?:(?<of>[a-z_]+)@)?(?<place>.+:\\d+)");

  @Option(
      names = "--ignore",
      paramLabel = "KIND|FILE:LINE|KIND@FILE:LINE",
      split = ",",
      description =
          "Silence the findings of a kind, those that involve a line, or those that are both.")
  private List<String> rules = List.of();

  Predicate<Finding> silenced() {
    Predicate<Finding> any = finding -> false;
    for (String rule : rules) {
      Matcher parts = RULE.matcher(rule.strip());
      if (!parts.matches()) {
        throw new BadInputException(
            "--ignore: '"
                + rule
                + "' is neither a kind, such as handle_leak, nor a line, such as solver.c:120");
      }
      String kind = parts.group("kind") != null ? parts.group("kind") : parts.group("of");
      String place = parts.group("place");
      any =
          any.or(
              finding ->
                  (kind == null
                          || finding.kinds().stream().anyMatch(own -> kind.equals(own.label())))
                      && (place == null
                          || finding.places().stream().anyMatch(own -> isSame(own, place))));
    }
    return any;
  }

  /** Either may have more of the file's path than the other. */
  private static boolean isSame(String one, String other) {
    return ("/" + one).endsWith("/" + other) || ("/" + other).endsWith("/" + one);
  }
}
