package io.echogram.analysis.check;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.time.CallPaths;
import io.echogram.schemas.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** The pieces that findings are worded from. */
final class Phrases {
  private static final int MOST_LISTED = 16;

  private Phrases() {}

  static String count(long number, String thing) {
    return String.format(Locale.ROOT, "%,d %s%s", number, thing, number == 1 ? "" : "s");
  }

  /** As {@link #count}, followed by "was" or "were". */
  static String countWas(long number, String thing) {
    return count(number, thing) + (number == 1 ? " was" : " were");
  }

  static String percent(double share) {
    return Math.round(100 * share) + "%";
  }

  static String list(List<String> items, String separator) {
    return items.size() <= MOST_LISTED
        ? String.join(separator, items)
        : String.join(separator, items.subList(0, MOST_LISTED))
            + separator
            + "and "
            + (items.size() - MOST_LISTED)
            + " more";
  }

  static String names(Stream<Integer> ranks, Catalog names) {
    return list(ranks.map(rank -> String.valueOf(names.name(rank))).toList(), ", ");
  }

  /** As in "rank-0, rank-2 in MPI_Recv; rank-1 outside MPI": ranks at one place stand together. */
  static <T> String byPlace(
      Stream<T> all, ToIntFunction<T> rank, Function<T, String> place, Catalog names) {
    Map<String, List<Integer>> ranks = new LinkedHashMap<>();
    all.forEach(
        each ->
            ranks
                .computeIfAbsent(place.apply(each), first -> new ArrayList<>())
                .add(rank.applyAsInt(each)));
    return list(
        ranks.entrySet().stream()
            .map(there -> names(there.getValue().stream(), names) + " " + there.getKey())
            .toList(),
        "; ");
  }

  /** As in "MPI_Send at a.c:20". */
  static String call(int site, Catalog names) {
    String line = CallPaths.line(names.source(site), names.library(site));
    String caller = site == Values.NONE ? null : names.sites().get(site).getCaller();
    return Objects.requireNonNullElse(names.function(site), "a call")
        + (line != null
            ? " " + line
            : caller != null && !caller.equals(names.function(site)) ? " in " + caller : "");
  }
}
