package io.echogram.server.report;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.schemas.Durations;
import io.echogram.server.table.Row;
import io.echogram.server.table.time.Comparison;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The largest changes between two runs, for the terminal. */
public final class ComparisonText {
  private static final int TOP = 8;

  /** A part of the comparison; one without a metric has them all. */
  private record Block(String section, String metric, String title) {}

  private static final List<Block> BLOCKS =
      List.of(
          new Block("run", "", "Run"),
          new Block("functions", "exclusive_s", "Functions, exclusive time summed over all ranks"),
          new Block("links", "latency_mean_s", "Links, mean latency"),
          new Block("links", "bytes", "Links, bytes"),
          new Block("links", "messages", "Links, messages"),
          new Block("waits", "wait_s", "Waits"),
          new Block("network", "utilisation_mean", "Network links, mean use"),
          new Block("network", "bytes", "Network links, bytes"));

  private final RunView a;
  private final RunView b;
  private final PrintStream out;

  public ComparisonText(RunView a, RunView b, PrintStream out) {
    this.a = a;
    this.b = b;
    this.out = out;
  }

  /**
   * @param part of the first run
   */
  public void print(Query part) {
    Map<String, String> options = new HashMap<>(part.options());
    options.put("top", "" + TOP);
    Map<Block, List<List<String>>> lines = new LinkedHashMap<>();
    BLOCKS.forEach(block -> lines.put(block, new ArrayList<>()));
    Set<String> unknown = new LinkedHashSet<>();
    new Comparison(b)
        .write(
            a,
            part.withOptions(options),
            Row.writer(
                Comparison.COLUMNS,
                row -> {
                  keep(row, lines);
                  String why = row.text("note").replace(Comparison.SUMMED, "").strip();
                  if (!why.isEmpty() && !List.of("run", "waits").contains(row.text("section"))) {
                    unknown.add(why);
                  }
                }));
    out.println(Words.plain(Comparison.verdict(a, b, part)));
    lines.forEach(
        (block, rows) -> {
          if (block.section.equals("network")
              && a.catalog().networkLinks().isEmpty()
              && b.catalog().networkLinks().isEmpty()) {
            return;
          }
          out.println("\n" + block.title + (rows.isEmpty() ? ": no change" : ""));
          if (!rows.isEmpty()) {
            rows.add(0, List.of("", "A", "B", "change", ""));
            Words.table(out, 1, rows);
          }
        });
    unknown.forEach(why -> out.println("\n" + Words.plain(why)));
    for (RunView run : List.of(a, b)) {
      String why = UnknownWaits.of(run).why();
      if (why != null) {
        out.println("\n" + Words.plain("Some waits of " + run.name() + " are not known. " + why));
      }
    }
  }

  private static void keep(Row row, Map<Block, List<List<String>>> lines) {
    String metric = row.text("metric");
    boolean changed = !row.text("a").equals(row.text("b"));
    lines.forEach(
        (block, rows) -> {
          if (block.section.equals(row.text("section"))
              && rows.size() < TOP
              && (block.metric.isEmpty() || (changed && block.metric.equals(metric)))) {
            double relative = row.number("relative_change");
            rows.add(
                List.of(
                    block.metric.isEmpty() ? label(metric) : row.text("name"),
                    figure(row, "a"),
                    figure(row, "b"),
                    (row.number("change") > 0 ? "+" : "") + figure(row, "change"),
                    Double.isNaN(relative)
                        ? ""
                        : String.format(Locale.ROOT, "%+.1f%%", 100 * relative)));
          }
        });
  }

  private static String label(String metric) {
    return switch (metric) {
      case "duration_s" -> "run time";
      case "compute_s" -> "computing, summed over ranks";
      case "wait_s" -> "waiting, summed over ranks";
      case "mpi_s" -> "rest of MPI, summed over ranks";
      default -> metric.replace('_', ' ');
    };
  }

  private static String figure(Row row, String column) {
    String metric = row.text("metric");
    if (row.text(column).isEmpty()) {
      return "-";
    }
    return switch (metric) {
      case "bytes" ->
          (row.integer(column) < 0 ? "-" : "") + Words.bytes(Math.abs(row.integer(column)));
      case "messages" -> Words.number(row.integer(column));
      default ->
          metric.endsWith("_s")
              ? Durations.describe(row.nanos(column))
              : String.format(Locale.ROOT, "%.3f", row.number(column));
    };
  }
}
