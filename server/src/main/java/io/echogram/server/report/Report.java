package io.echogram.server.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.server.Json;
import io.echogram.server.Tables;
import io.echogram.server.table.Row;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import io.echogram.server.table.TextWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/** report.html: the dashboard with the answers to the questions that it asks of a whole run. */
public final class Report {
  // The dashboard's modules have the same limits.
  private static final Map<String, Integer> MOST_ROWS =
      Map.of(
          "ranks",
          2048,
          "unmatched",
          2048,
          "network",
          2048,
          "critical_path",
          2048,
          "functions",
          2048,
          "call_paths",
          2048,
          "findings",
          2048,
          "current",
          2048,
          "messages",
          200);
  private static final int MOST_WINDOWS = 500;
  private static final int MOST_DRAWN_NETWORK_LINKS = 80;
  private static final int BUSIEST = 12;

  /** Only a run this small is searched again for its arrows and for the pages of single links. */
  private static final int FEW_MESSAGES = 20_000;

  private static final Set<String> WINDOWED =
      Set.of("throughput", "efficiency", "injection_spread");
  private static final Set<String> WHOLE =
      Set.of(
          "findings",
          "unmatched",
          "ranks",
          "sizes",
          "gaps",
          "balance",
          "call_paths",
          "network",
          "critical_path",
          "axis",
          "matrix",
          "timeline",
          "timeline_path");

  private final RunView run;
  private final Map<String, String> answers = new ConcurrentSkipListMap<>();

  /** A width that can be drawn; 0 if the run's own can. */
  private final long window;

  public Report(RunView run) {
    this.run = run;
    long duration = run.end() - run.start();
    window =
        duration / run.scope(Query.ALL).width() > MOST_WINDOWS ? Scope.roundWidth(duration) : 0;
  }

  /** The same table, but if the report needs its rows too, it keeps them as they are written. */
  public Table sharing(Table table) {
    String name = table.name();
    if (!WHOLE.contains(name) && !(WINDOWED.contains(name) && window == 0)) {
      return table;
    }
    return new Table(name, table.description(), table.parameters(), table.columns()) {
      @Override
      public void write(RunView same, Query all, RowWriter out) {
        int width = table.columns().size();
        keep(
            name, table, copy -> table.write(same, all, new Tee(width, out, copy, mostRows(name))));
      }
    };
  }

  public void write(ResultFolder folder) throws IOException {
    Summary summary = Summary.of(run);
    boolean small = summary.messages() <= FEW_MESSAGES;
    List<Runnable> questions = new ArrayList<>();
    WHOLE.forEach(name -> questions.add(() -> ask(name)));
    WINDOWED.forEach(name -> questions.add(() -> ask(name)));
    questions.add(() -> ask("axis", "of=lanes"));
    questions.add(() -> ask("functions", "by=function"));
    if (!run.catalog().networkLinks().isEmpty()) {
      questions.add(() -> ask("network_windows", "top=" + BUSIEST));
    }
    if (summary.anomalies().stream().anyMatch(each -> each.kind().equals("unfinished_call"))) {
      questions.add(() -> ask("current"));
    }
    if (small) {
      questions.add(() -> ask("arrows"));
      questions.add(this::askAboutLinks);
    }
    ResultFolder.sideBySide(run, questions).forEach(Runnable::run);
    askAboutNetwork(small ? BUSIEST : 1);
    ObjectNode data = Json.MAPPER.createObjectNode().putPOJO("summary", summary);
    ObjectNode tables = data.putObject("tables");
    answers.forEach((key, rows) -> tables.putRawValue(key, new RawValue(rows)));
    try (OutputStream out = folder.open("report.html")) {
      out.write(ReportPage.around(Json.MAPPER.writeValueAsString(data)).getBytes(UTF_8));
    }
  }

  private void askAboutNetwork(int withUsers) throws IOException {
    JsonNode links = Json.MAPPER.readTree(answers.getOrDefault("network", "[]"));
    if (links.isEmpty()) {
      return;
    }
    if (links.size() <= MOST_DRAWN_NETWORK_LINKS) {
      ask("hops");
    }
    for (int i = 0; i < Math.min(withUsers, links.size()); i++) {
      ask("network_users", "network_link=" + links.get(i).get("network_link").asText(), "top=200");
    }
  }

  private void askAboutLinks() {
    List<Row> busiest =
        Tables.named("links").rows(run, Query.ALL).stream()
            .sorted(SummaryText.BUSIER.reversed())
            .limit(BUSIEST)
            .toList();
    for (Row link : busiest) {
      for (String table : List.of("links", "throughput", "sizes", "routes", "messages")) {
        ask(table, "receiver=" + link.text("receiver"), "sender=" + link.text("sender"));
      }
    }
  }

  /** The key is what api.js looks up: the name, then the parameters in alphabetical order. */
  private void ask(String name, String... parameters) {
    StringBuilder key = new StringBuilder(name);
    Map<String, String> options = new TreeMap<>();
    for (String parameter : parameters) {
      key.append(' ').append(parameter);
      options.put(parameter.split("=", 2)[0], parameter.split("=", 2)[1]);
    }
    if (answers.containsKey(key.toString())) {
      return;
    }
    Table table = Tables.named(name);
    boolean windowed = WINDOWED.contains(name) || name.equals("network_windows");
    Query query = Query.parse(options, run.catalog()).withWindow(windowed ? window : 0);
    try {
      keep(
          key.toString(),
          table,
          out -> out.page(0, mostRows(name), () -> table.write(run, query, out)));
    } catch (TooLargeException e) {
      System.err.println("report.html lacks the table " + name + ": " + e.getMessage());
    }
  }

  private void keep(String key, Table table, Consumer<RowWriter> rows) {
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    try (TextWriter out = TextWriter.json(table.columns(), json)) {
      rows.accept(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    answers.put(key, json.toString(UTF_8));
  }

  private static int mostRows(String table) {
    return MOST_ROWS.getOrDefault(table, Integer.MAX_VALUE);
  }
}
