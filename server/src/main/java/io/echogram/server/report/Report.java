package io.echogram.server.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.Folders;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.schemas.avro.Site;
import io.echogram.server.Json;
import io.echogram.server.Tables;
import io.echogram.server.runs.Overview;
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.SortedRows;
import io.echogram.server.table.Table;
import io.echogram.server.table.TextWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** report.html: the dashboard with the answers to the questions that it asks of a whole run. */
public final class Report {
  /** As in page.js. */
  private static final int MOST_WINDOWS = 500;

  private static final int BUSIEST = 12;

  /** Only a run this small is searched again for its arrows and for the pages of single links. */
  private static final int FEW_MESSAGES = 20_000;

  /** These take longer than all other tables together, so they are begun first. */
  private static final List<String> LONGEST = List.of("fixes", "causes", "findings");

  /** These need what those work out. Begun sooner, they would keep a thread waiting for it. */
  private static final Set<String> DEPENDENT = Set.of("efficiency", "prediction");

  /** A table to write or a question to answer. The lowest turn is begun first. */
  private record Job(int turn, Runnable work) {}

  private static final ReportPage PAGE = new ReportPage();
  private static final List<ReportQuery> QUESTIONS = ReportQuery.declared();

  private final RunView run;
  private final UnaryOperator<String> sentenceWithoutFolders;
  private final Map<String, String> answers = new ConcurrentSkipListMap<>();

  /** A width that can be drawn; 0 if the run's own can. */
  private final long window;

  public Report(RunView run) {
    this.run = run;
    sentenceWithoutFolders = Folders.omitBesideNames(run.catalog());
    long duration = run.end() - run.start();
    window =
        duration / run.scope(Query.ALL).width() > MOST_WINDOWS ? Scope.roundWidth(duration) : 0;
  }

  /** The same table, but if the report needs its rows too, it keeps them as they are written. */
  private Table sharing(Table table, Map<String, ReportQuery> unasked) {
    ReportQuery same =
        QUESTIONS.stream()
            .filter(
                each ->
                    each.key().equals(table.name())
                        && each.ofRun()
                        && (!each.windowed() || window == 0))
            .max(Comparator.comparingInt(ReportQuery::mostRows))
            .orElse(null);
    if (same == null) {
      return table;
    }
    unasked.remove(same.key());
    return new Table(table.name(), table.description(), table.parameters(), table.columns()) {
      @Override
      public void write(RunView whole, Query all, RowWriter out) {
        try {
          keep(
              same.key(),
              table,
              copy ->
                  table.write(
                      whole, all, new Tee(table.columns().size(), out, copy, same.mostRows())));
        } catch (TooLargeException e) {
          // The rows that the report needs may yet fit.
          ask(same);
          throw e;
        }
      }
    };
  }

  /**
   * Writes the report, and the files of some tables for a part of the run. If that is the whole
   * run, they share their rows.
   */
  public void write(ResultFolder folder, List<Table> files, Query part) throws IOException {
    boolean few = Summary.of(run).messages() <= FEW_MESSAGES;
    Map<String, ReportQuery> all = new TreeMap<>();
    QUESTIONS.stream()
        .flatMap(each -> variants(each, few))
        .forEach(
            each ->
                all.merge(
                    each.key(),
                    each,
                    BinaryOperator.maxBy(Comparator.comparingInt(ReportQuery::mostRows))));
    List<Job> jobs = new ArrayList<>();
    for (Table table : files) {
      Table shared = part.isWholeRun() ? sharing(table, all) : table;
      jobs.add(new Job(turn(table.name()), () -> folder.writeTable(run, shared, part)));
    }
    all.values()
        .forEach(question -> jobs.add(new Job(turn(question.table()), () -> ask(question))));
    TableThreads.run(run, jobs.stream().sorted(Comparator.comparingInt(Job::turn)).map(Job::work));
    ObjectNode data = Json.MAPPER.createObjectNode();
    data.set(
        "summary",
        ((ObjectNode) summaryWithoutFolders(Json.MAPPER.valueToTree(Overview.of(run))))
            .put("run", run.name()));
    ObjectNode tables = data.putObject("tables");
    answers.forEach((key, rows) -> tables.putRawValue(key, new RawValue(rows)));
    try (OutputStream out = folder.open("report.html")) {
      out.write(PAGE.around(Json.MAPPER.writeValueAsString(data)).getBytes(UTF_8));
    }
  }

  private static int turn(String table) {
    return LONGEST.contains(table)
        ? LONGEST.indexOf(table)
        : LONGEST.size() + (DEPENDENT.contains(table) ? 1 : 0);
  }

  /** A report is made to be mailed, so it names files without their folders. */
  private UnaryOperator<String> withoutFolders(Column column) {
    return column.name().endsWith("source") || column.name().equals("file")
        ? Folders::omit
        : sentenceWithoutFolders;
  }

  private static JsonNode summaryWithoutFolders(JsonNode node) {
    if (node instanceof ObjectNode fields) {
      String position = fields.path("first_position").asText();
      fields
          .properties()
          .forEach(
              field ->
                  field.setValue(
                      field.getValue().isTextual()
                          ? new TextNode(Folders.omit(field.getValue().asText(), position))
                          : summaryWithoutFolders(field.getValue())));
    } else {
      node.forEach(Report::summaryWithoutFolders);
    }
    return node;
  }

  private Stream<ReportQuery> variants(ReportQuery question, boolean few) {
    if (question.table().equals("network_users")) {
      return Tables.named("network")
          .rows(run, Query.ALL.withOptions(Map.of("top", few ? "" + BUSIEST : "1")))
          .stream()
          .map(link -> question.with("network_link", link.text("network_link")));
    }
    if (question.table().equals("matrix_links") && !question.ofLinks()) {
      return Stream.of("bytes", "messages", "latency", "wait", "unmatched")
          .limit(few ? Long.MAX_VALUE : 2)
          .map(by -> question.with("by", by));
    }
    Stream<ReportQuery> ofLinks =
        !question.ofLinks() || !few
            ? Stream.empty()
            : Tables.named("links").rows(run, Query.ALL).stream()
                .sorted(SummaryText.BUSIER.reversed())
                .limit(BUSIEST)
                .map(
                    link ->
                        question
                            .with("sender", link.text("sender"))
                            .with("receiver", link.text("receiver")));
    return Stream.concat(
        Stream.of(question).filter(each -> each.ofRun() && (few || isAffordable(each))), ofLinks);
  }

  /**
   * In a run of many messages. Where functions were sampled, the links to them are worth a scan.
   */
  private boolean isAffordable(ReportQuery question) {
    return question.costly().isEmpty()
        || (question.costly().equals("calls")
            && run.catalog().sites().stream().anyMatch(Site::getSampled));
  }

  private void ask(ReportQuery question) {
    Table table = Tables.named(question.table());
    Query query =
        Query.parse(question.options(), run.catalog()).withWindow(question.windowed() ? window : 0);
    Consumer<RowWriter> rows = out -> table.write(run, query, out);
    Consumer<RowWriter> sorted =
        question.sort().isEmpty()
            ? rows
            : out ->
                new SortedRows(table.columns(), question.sort(), question.mostRows())
                    .write(rows, out);
    try {
      keep(
          question.key(), table, out -> out.page(0, question.mostRows(), () -> sorted.accept(out)));
    } catch (TooLargeException e) {
      System.err.println("report.html lacks the table " + question.table() + ": " + e.getMessage());
    }
  }

  private void keep(String key, Table table, Consumer<RowWriter> rows) {
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    try (TextWriter out = TextWriter.json(table.columns(), json, this::withoutFolders)) {
      rows.accept(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    answers.put(key, json.toString(UTF_8));
  }
}
