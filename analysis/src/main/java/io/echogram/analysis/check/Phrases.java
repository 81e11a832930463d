package io.echogram.analysis.check;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.time.Activity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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

  /** As in "rank-0, rank-1 in MPI_Recv; rank-2 in MPI_Barrier". */
  static String openCalls(List<Activity.Rank> ranks, Catalog names) {
    Map<String, List<Activity.Rank>> byCall = new LinkedHashMap<>();
    for (Activity.Rank rank : ranks) {
      var site = names.sites().get(rank.openSite);
      String call =
          site.getFunction() + (site.getSource() == null ? "" : " at " + site.getSource());
      byCall.computeIfAbsent(call, first -> new ArrayList<>()).add(rank);
    }
    List<String> parts = new ArrayList<>();
    byCall.forEach(
        (call, inIt) -> parts.add(names(inIt.stream().map(r -> r.id), names) + " in " + call));
    return list(parts, "; ");
  }

  static String names(Stream<Integer> ranks, Catalog names) {
    return list(ranks.map(rank -> String.valueOf(names.name(rank))).toList(), ", ");
  }
}
