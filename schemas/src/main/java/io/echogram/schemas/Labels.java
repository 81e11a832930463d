package io.echogram.schemas;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The KEY=VALUE pairs on a run. */
public final class Labels {
  public static final int MOST = 64;
  public static final int LONGEST_VALUE = 200;
  private static final Pattern KEY =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.-]{0,63}");

  private Labels() {}

  /** An empty value stands for none. */
  public static Map<String, String> parse(List<String> pairs) {
    Map<String, String> labels = new TreeMap<>();
    for (String pair : pairs) {
      int sign = pair.indexOf('=');
      if (sign < 0) {
        throw new BadInputException(
            "'" + pair + "' is not a label: write KEY=VALUE, as in size=128");
      }
      String value = pair.substring(sign + 1).strip();
      String earlier = labels.put(pair.substring(0, sign).strip(), value);
      if (earlier != null && !earlier.equals(value)) {
        throw new BadInputException(
            "the label '" + pair.substring(0, sign) + "' is given two values");
      }
    }
    return checked(labels);
  }

  public static Map<String, String> checked(Map<String, String> labels) {
    if (labels.size() > MOST) {
      throw new BadInputException("a run has at most " + MOST + " labels");
    }
    labels.forEach(
        (key, value) -> {
          if (!KEY.matcher(key).matches()) {
            throw new BadInputException(
                "'"
                    + key
                    + "' is not a label's key: use up to 64 letters, digits, '_', '.' and '-'");
          }
          if (value.length() > LONGEST_VALUE || value.chars().anyMatch(Character::isISOControl)) {
            throw new BadInputException(
                "the label '"
                    + key
                    + "' needs a value of one line and up to "
                    + LONGEST_VALUE
                    + " characters");
          }
        });
    return labels;
  }

  /** By key. */
  public static Map<String, String> changed(
      Map<String, String> labels, Map<String, String> changes) {
    Map<String, String> all = new TreeMap<>(labels);
    all.putAll(changes);
    all.values().removeIf(String::isEmpty);
    return checked(all);
  }

  /** Whether labels have all that are wanted, and lack those that are wanted empty. */
  public static boolean match(Map<String, String> labels, Map<String, String> wanted) {
    return wanted.entrySet().stream()
        .allMatch(each -> each.getValue().equals(labels.getOrDefault(each.getKey(), "")));
  }

  /** Each as KEY=VALUE. */
  public static List<String> pairs(Map<String, String> labels) {
    return labels.entrySet().stream()
        .map(label -> label.getKey() + "=" + label.getValue())
        .toList();
  }
}
