package io.echogram.analysis.predict;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.FunctionNames;
import io.echogram.analysis.run.Query;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Durations;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.TraitKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a run is to differ from the recorded one.
 *
 * @param latency nanoseconds from one rank to another; NaN leaves it as it is
 * @param bandwidth bytes a second; likewise
 */
public record Change(
    boolean idealNetwork,
    double latency,
    double bandwidth,
    List<Speedup> speedups,
    boolean balanced) {
  /**
   * Work that takes the factor's inverse of its time.
   *
   * @param rank NONE for all
   * @param function null for all work outside MPI
   * @param exclusive whether to leave out the functions that it calls
   */
  public record Speedup(int rank, @Nullable String function, boolean exclusive, double factor) {}

  public static final Change NONE = of(List.of());
  static final Change IDEAL = new Change(true, Double.NaN, Double.NaN, List.of(), false);
  static final Change BALANCED = new Change(false, Double.NaN, Double.NaN, List.of(), true);

  /** No way of dividing the work can gain more than this does. */
  static final Change NO_WORK =
      of(List.of(new Speedup(Values.NONE, null, false, Double.POSITIVE_INFINITY)));

  private static final Pattern RATE =
      Pattern.compile(
          "(\\d{1,18}\\.?\\d{0,9}(?:[eE]\\d{1,2})?|\\.\\d{1,9}) ?(?:([kKMGT])(i?))?(?:(B|b|bit)(?:/s|ps))?");
  private static final Pattern SPEEDUP =
      Pattern.compile("(.+?)=(\\d{1,9}\\.?\\d{0,9}|\\.\\d{1,9})x?(?:,|$)");

  static Change of(List<Speedup> speedups) {
    return new Change(false, Double.NaN, Double.NaN, speedups, false);
  }

  /** From the parameters of the table {@code prediction}. */
  public static Change parse(Query query, Catalog names) {
    Map<String, String> options = query.options();
    boolean ideal = query.choice("ideal_network", "false", "true").equals("true");
    if (ideal && (options.containsKey("latency") || options.containsKey("bandwidth"))) {
      throw new BadInputException(
          "an ideal network has no latency and no limit on its bandwidth: ask for one or the other");
    }
    double latency =
        options.containsKey("latency")
            ? (double) Durations.parse(options.get("latency"))
            : Double.NaN;
    if (latency < 0) {
      throw new BadInputException("the latency cannot be below 0");
    }
    return new Change(
        ideal,
        latency,
        options.containsKey("bandwidth") ? rate(options.get("bandwidth")) : Double.NaN,
        speedups(options.getOrDefault("speedup", ""), names),
        query.choice("balanced", "false", "true").equals("true"));
  }

  boolean altersNetwork() {
    return !Double.isNaN(latency) || !Double.isNaN(bandwidth);
  }

  private static double rate(String text) {
    Matcher rate = RATE.matcher(text.strip());
    double bytes =
        !rate.matches()
            ? 0
            : Double.parseDouble(rate.group(1))
                * (rate.group(2) == null
                    ? 1
                    : Math.pow(
                        rate.group(3).isEmpty() ? 1000 : 1024,
                        1 + "KMGT".indexOf(rate.group(2).toUpperCase(Locale.ROOT))))
                / (rate.group(4) == null || rate.group(4).equals("B") ? 1 : Byte.SIZE);
    if (bytes < 1) {
      throw new BadInputException(
          "'" + text + "' is not a bandwidth: write bytes as in 1.25GB/s, or bits as in 10Gb/s");
    }
    return bytes;
  }

  private static List<Speedup> speedups(String text, Catalog names) {
    List<Speedup> all = new ArrayList<>();
    Matcher next = SPEEDUP.matcher(text);
    for (int at = 0; at < text.length(); at = next.end()) {
      if (!next.region(at, text.length()).lookingAt()
          || Double.parseDouble(next.group(2)) < 0.001) {
        throw new BadInputException(
            "'"
                + text.substring(at)
                + "' is not a rank or a function with a factor above 0, as in solve=2");
      }
      all.add(speedup(next.group(1).strip(), Double.parseDouble(next.group(2)), names));
    }
    return all;
  }

  private static Speedup speedup(String text, double factor, Catalog names) {
    int rank = names.find(text);
    if (rank != Values.NONE && names.trait(rank, TraitKind.RANK).isPresent()) {
      return new Speedup(rank, null, false, factor);
    }
    String name = FunctionNames.complete(text, names);
    List<Integer> sites =
        IntStream.range(0, names.sites().size())
            .filter(site -> name.equals(names.function(site)))
            .boxed()
            .toList();
    if (sites.isEmpty() && !name.equals(Callers.COMPUTING)) {
      boolean untimed = names.sites().stream().anyMatch(site -> name.equals(site.getCaller()));
      throw new BadInputException(
          untimed
              ? "the function '"
                  + name
                  + "' was neither sampled nor timed: record the job again with sampling on, or put its work between echogram_begin and echogram_end"
              : "the run has no rank and no function named '"
                  + name
                  + "'; the table functions lists its functions");
    }
    if (sites.stream()
        .anyMatch(site -> names.call(site).kind().blocks() && !names.call(site).isOnFile())) {
      throw new BadInputException(
          "the time of " + name + " follows from its partners and the network: change those");
    }
    return new Speedup(Values.NONE, name, false, factor);
  }
}
