package io.echogram.server.table.time;

import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.Row;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import io.echogram.server.table.message.LinksTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Two runs side by side: the run that it is written for is a, and the other b. */
public final class Comparison extends Table {
  public static final String DESCRIPTION =
      "Two runs side by side, matched by name. For each metric, the largest change comes first.";

  public static final List<Parameter> PARAMETERS =
      List.of(
          FROM,
          TO,
          new Parameter("section", "all (the default), run, functions, links or waits."),
          new Parameter("top", "Only this many of the largest changes of each metric."));

  public static final List<Column> COLUMNS =
      List.of(
          text("section", "run, functions, links or waits."),
          text("name", "The function, the link, or the rank and kind of wait; null for the run."),
          text("metric", "What is compared, with its unit."),
          number("a", "In the first run."),
          number("b", "In the second."),
          number("change", "b - a."),
          number("relative_change", "The change as a share of a; null where a is 0."));

  /**
   * The columns of a table that are compared.
   *
   * @param by the table's parameter, or nothing
   * @param names the one or two columns that name a row
   */
  private record Section(
      String title,
      Table table,
      String by,
      List<String> names,
      String joint,
      List<String> metrics) {}

  private static final List<Section> SECTIONS =
      List.of(
          new Section(
              "run",
              new EfficiencyTable(),
              "run",
              List.of(),
              "",
              List.of(
                  "compute_s",
                  "wait_s",
                  "mpi_s",
                  "load_balance",
                  "communication_efficiency",
                  "parallel_efficiency")),
          new Section(
              "functions",
              new FunctionsTable(),
              "function",
              List.of("function"),
              "",
              List.of("exclusive_s", "inclusive_s", "calls")),
          new Section(
              "links",
              new LinksTable(),
              "",
              List.of("sender", "receiver"),
              " -> ",
              List.of("latency_mean_s", "bytes", "messages")),
          new Section(
              "waits", new WaitsTable(), "", List.of("rank", "kind"), " ", List.of("wait_s")));

  private static final Set<String> COUNTS = Set.of("calls", "bytes", "messages");

  /** These are unknown where a run lacks the row. The others are 0 there. */
  private static final Set<String> MEANS =
      Set.of("latency_mean_s", "load_balance", "communication_efficiency", "parallel_efficiency");

  private final RunView other;

  public Comparison(RunView other) {
    super("compare", DESCRIPTION, PARAMETERS, COLUMNS);
    this.other = other;
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Query range = query.rangeOnly();
    String wanted = query.choice("section", "all", "run", "functions", "links", "waits");
    int top = (int) query.number("top", Integer.MAX_VALUE, 1, Integer.MAX_VALUE);
    if (wanted.equals("all") || wanted.equals("run")) {
      out.text("run").text(null);
      figures("duration_s", run.duration(range), other.duration(range), out);
    }
    for (Section section : SECTIONS) {
      if (!wanted.equals("all") && !wanted.equals(section.title)) {
        continue;
      }
      Pairs pairs = new Pairs(section);
      pairs.read(run, range, 0);
      pairs.read(other, range, 1);
      pairs.write(top, out);
    }
  }

  /** Takes whole numbers: counts as they are, all else in billionths. */
  private static void figures(String metric, long a, long b, RowWriter out) {
    long change = change(a, b);
    out.text(metric);
    for (long figure : new long[] {a, b, change}) {
      if (COUNTS.contains(metric)) {
        out.integer(figure);
      } else {
        out.seconds(figure);
      }
    }
    out.real(change == UNKNOWN ? Double.NaN : change / Math.abs((double) a));
  }

  private static long change(long a, long b) {
    return a == UNKNOWN || b == UNKNOWN ? UNKNOWN : b - a;
  }

  /** One section's figures from both runs, packed so that a million links fit. */
  private static final class Pairs {
    private static final int KEYS = 2;

    private final Section section;
    private final List<String> words = new ArrayList<>();
    private final Map<String, Integer> ids = new HashMap<>();
    private final Cells cells;

    Pairs(Section section) {
      this.section = section;
      cells = new Cells(KEYS, Collections.nCopies(2 * section.metrics.size(), SUM));
    }

    void read(RunView run, Query range, int side) {
      Map<String, String> options = section.by.isEmpty() ? Map.of() : Map.of("by", section.by);
      Query query =
          new Query(range.from(), range.to(), 0, Query.ANY, Query.ANY, Query.ANY, options);
      section.table.write(run, query, Row.writer(section.table.columns(), row -> add(row, side)));
    }

    private void add(Row row, int side) {
      int known = cells.size();
      int cell = cells.at(id(row, 0), id(row, 1));
      for (int index = 0; index < section.metrics.size(); index++) {
        String metric = section.metrics.get(index);
        if (cell == known && MEANS.contains(metric)) {
          cells.set(cell, KEYS + 2 * index + 1 - side, UNKNOWN);
        }
        long value = COUNTS.contains(metric) ? row.integer(metric) : row.nanos(metric);
        cells.set(cell, KEYS + 2 * index + side, value);
      }
    }

    private int id(Row row, int column) {
      if (column >= section.names.size()) {
        return NONE;
      }
      return ids.computeIfAbsent(
          row.text(section.names.get(column)),
          word -> {
            words.add(word);
            return words.size() - 1;
          });
    }

    void write(int top, RowWriter out) {
      for (int index = 0; index < section.metrics.size(); index++) {
        int a = KEYS + 2 * index;
        Rows sizes = new Rows(1, cells.size());
        for (int cell = 0; cell < cells.size(); cell++) {
          long change = change(cells.get(cell, a), cells.get(cell, a + 1));
          sizes.add(change == UNKNOWN ? 1 : -Math.abs(change));
        }
        for (int cell : Arrays.copyOf(sizes.order(0), Math.min(top, sizes.size()))) {
          out.text(section.title).text(name(cell));
          figures(section.metrics.get(index), cells.get(cell, a), cells.get(cell, a + 1), out);
        }
      }
    }

    private @Nullable String name(int cell) {
      return section.names.isEmpty()
          ? null
          : IntStream.range(0, section.names.size())
              .mapToObj(column -> words.get(cells.rows().id(cell, column)))
              .collect(Collectors.joining(section.joint));
    }
  }
}
