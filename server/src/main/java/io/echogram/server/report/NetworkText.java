package io.echogram.server.report;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Usage;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.server.Tables;
import io.echogram.server.table.Row;
import io.echogram.server.table.Table;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The summary's sections on the physical network and on variables. */
final class NetworkText {
  private static final int TOP_LINKS = 5;
  private static final int TOP_VARIABLES = 12;

  /** One variable over all the containers that have it. */
  private static final class Spread {
    long containers;
    double sum;
    double highest = Double.NEGATIVE_INFINITY;
    String where = "";

    void add(Row series) {
      double mean = series.number("mean");
      containers++;
      sum += mean;
      if (mean > highest) {
        highest = mean;
        where = series.text("container");
      }
    }
  }

  private final RunView run;
  private final Query part;
  private final PrintStream out;

  NetworkText(RunView run, Query part, PrintStream out) {
    this.part = part;
    this.run = run;
    this.out = out;
  }

  void print() {
    try {
      links();
      variables();
    } catch (TooLargeException e) {
      out.println("\nThe network and the variables are left out: " + e.getMessage());
    }
  }

  private void links() {
    List<Row> links = Tables.named("network").rows(run, query("top", String.valueOf(TOP_LINKS)));
    if (links.isEmpty()) {
      return;
    }
    Map<String, String> users = new HashMap<>();
    for (Row user : Tables.named("network_users").rows(run, query("top", "1"))) {
      users.put(
          user.text("network_link"),
          "%s to %s (%s)"
              .formatted(
                  user.text("sender"), user.text("receiver"), percent(user.number("share"), 1)));
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of("network link", "largest user", "messages", "bytes", "mean use", "estimated peak"));
    for (Row link : links) {
      rows.add(
          List.of(
              link.text("network_link"),
              users.getOrDefault(link.text("network_link"), ""),
              Words.number(link.integer("messages")),
              Words.bytes(link.integer("bytes")),
              percent(link.number("utilisation_mean"), 1),
              percent(link.number("utilisation_peak"), 0)));
    }
    out.println("\nMost used network links");
    Words.table(out, 2, rows);
  }

  private void variables() {
    Map<String, Spread> variables = new TreeMap<>();
    Table table = Tables.named("resources");
    table.write(
        run,
        query("by", "run"),
        Row.writer(
            table.columns(),
            series ->
                variables
                    .computeIfAbsent(series.text("variable"), name -> new Spread())
                    .add(series)));
    if (run.catalog().count(TraitKind.NODE) > 0) {
      // The collector's own, which the table ranks and the findings put into words.
      variables.keySet().removeAll(List.of(Usage.MEMORY, Usage.MEMORY_LEFT));
    }
    if (variables.isEmpty()) {
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("variable", "highest in", "mean there", "containers", "mean of all"));
    variables.forEach(
        (name, spread) ->
            rows.add(
                List.of(
                    name,
                    spread.where,
                    figure(spread.highest),
                    Words.number(spread.containers),
                    figure(spread.sum / (double) spread.containers))));
    out.println("\nVariables, as means over time");
    Words.table(out, 2, rows.subList(0, Math.min(rows.size(), 1 + TOP_VARIABLES)));
    if (variables.size() > TOP_VARIABLES) {
      out.println(
          "  and " + Words.number(variables.size() - TOP_VARIABLES) + " more in resources.csv");
    }
  }

  private Query query(String option, String value) {
    return part.withOptions(Map.of(option, value));
  }

  private static String percent(double share, int decimals) {
    return Double.isFinite(share)
        ? String.format(Locale.ROOT, "%." + decimals + "f%%", 100 * share)
        : "unknown";
  }

  private static String figure(double value) {
    return String.format(Locale.ROOT, "%.4g", value);
  }
}
