package io.echogram.analysis.run;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Durations;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of a table.
 *
 * @param window the width asked for; 0 for the run's own
 * @param sender a container, or ANY; so are receiver and rank
 * @param options every parameter as it was given, for those that only some tables have
 */
public record Query(
    long from,
    long to,
    long window,
    int sender,
    int receiver,
    int rank,
    Map<String, String> options) {

  public static final int ANY = -2;
  public static final Query ALL =
      new Query(Scope.EARLIEST, Scope.LATEST, 0, ANY, ANY, ANY, Map.of());

  /** The id of a name that the run does not have, or not yet. No row has it. */
  private static final int NOBODY = -3;

  public static Query parse(Map<String, String> options, Catalog catalog) {
    long from = time(options, "from", Durations::parse, Scope.EARLIEST);
    long to = time(options, "to", Durations::parse, Scope.LATEST);
    if (to < from) {
      throw new BadInputException("'to' is before 'from'");
    }
    return new Query(
        from,
        to,
        time(options, "window", Durations::parseWidth, 0),
        container(options.get("sender"), catalog),
        container(options.get("receiver"), catalog),
        container(options.get("rank"), catalog),
        options);
  }

  /** A range of time, for all ranks and at the run's own width. */
  public static Query between(long from, long to) {
    return new Query(from, to, 0, ANY, ANY, ANY, Map.of());
  }

  /** The same range of time, for all ranks and at the run's own width. */
  public Query rangeOnly() {
    return between(from, to);
  }

  public Query within(long start, long end) {
    return new Query(start, end, window, sender, receiver, rank, options);
  }

  public Query withOptions(Map<String, String> others) {
    return new Query(from, to, window, sender, receiver, rank, others);
  }

  public Query withWindow(long width) {
    return new Query(from, to, width, sender, receiver, rank, options);
  }

  /** Whether it names no range, width or rank. */
  public boolean isWholeRun() {
    return new Query(from, to, window, sender, receiver, rank, Map.of()).equals(ALL);
  }

  public boolean contains(long time) {
    return time >= from && time < to;
  }

  public boolean keepsRank(long container) {
    return rank == ANY || rank == container;
  }

  /** Whether an option is not given, or has this value. */
  public boolean keeps(String option, @Nullable String value) {
    return !options.containsKey(option) || options.get(option).equals(value);
  }

  /** A rank stands for either end. */
  public boolean keepsLink(long from, long to) {
    return (sender == ANY || sender == from)
        && (receiver == ANY || receiver == to)
        && (keepsRank(from) || keepsRank(to));
  }

  /** An option that must be one of some words, the first of which is the default. */
  public String choice(String name, String... words) {
    String word = options.getOrDefault(name, words[0]);
    if (!List.of(words).contains(word)) {
      throw new BadInputException(
          name + ": '" + word + "' is not one of " + String.join(", ", words));
    }
    return word;
  }

  /** An option that must be a whole number in a range. */
  public long number(String name, long otherwise, long least, long most) {
    String text = options.get(name);
    if (text == null) {
      return otherwise;
    }
    if (!text.matches("\\d{1,18}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
      throw new BadInputException(
          name + ": '" + text + "' is not a whole number from " + least + " to " + most);
    }
    return Long.parseLong(text);
  }

  /** An option that is a span of time above 0. */
  public long span(String name, long otherwise) {
    return time(options, name, Durations::parseWidth, otherwise);
  }

  private static long time(
      Map<String, String> options, String name, ToLongFunction<String> parser, long otherwise) {
    String text = options.get(name);
    try {
      return text == null ? otherwise : parser.applyAsLong(text);
    } catch (BadInputException e) {
      throw new BadInputException(name + ": " + e.getMessage(), e);
    }
  }

  private static int container(@Nullable String name, Catalog catalog) {
    if (name == null) {
      return ANY;
    }
    int id = catalog.find(name);
    return id == NONE ? NOBODY : id;
  }
}
