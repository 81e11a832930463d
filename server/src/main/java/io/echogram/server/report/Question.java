package io.echogram.server.report;

import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What the dashboard asks of a table, as read from its own code: {@code page.ask("balance", {by:
 * "run"})}. So a new view is in the report by itself.
 *
 * @param options those that are written out
 * @param aboutLink whether it is asked of one link at a time
 */
record Question(
    String table,
    SortedMap<String, String> options,
    boolean windowed,
    int mostRows,
    boolean aboutLink) {
  /** The limit of {@code Page.ask}. */
  private static final int MOST_ROWS = 2048;

  private static final Pattern CALL =
      Pattern.compile("page\\s*\\.(ask|rows|windows)\\(\\s*\"(\\w+)\"([^)]*)\\)");
  private static final Pattern OPTION = Pattern.compile("(\\w+): \"([\\w-]+)\"");

  static List<Question> in(Collection<String> modules) {
    return modules.stream()
        .flatMap(source -> CALL.matcher(source).results())
        .map(
            call -> {
              SortedMap<String, String> options = new TreeMap<>();
              OPTION
                  .matcher(call.group(3))
                  .results()
                  .forEach(option -> options.put(option.group(1), option.group(2)));
              String limit = options.remove("limit");
              return new Question(
                  call.group(2),
                  options,
                  call.group(1).equals("windows"),
                  limit != null
                      ? Integer.parseInt(limit)
                      : call.group(1).equals("ask") ? MOST_ROWS : Integer.MAX_VALUE,
                  call.group(3).matches("(?s).*\\blink\\b.*"));
            })
        .distinct()
        .toList();
  }

  Question with(String name, String value) {
    SortedMap<String, String> more = new TreeMap<>(options);
    more.put(name, value);
    return new Question(table, more, windowed, mostRows, aboutLink);
  }

  /** What api.js looks up: the name, then the options in alphabetical order. */
  String key() {
    return table
        + options.entrySet().stream()
            .map(option -> " " + option.getKey() + "=" + option.getValue())
            .collect(Collectors.joining());
  }
}
