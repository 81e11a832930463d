package io.echogram.server.report;

import io.echogram.analysis.progress.MainLoop;
import io.echogram.analysis.run.Focus;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.analysis.time.Threads;
import io.echogram.schemas.Durations;
import io.echogram.server.Tables;
import io.echogram.server.table.Row;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What a researcher wants to know first, for the terminal. */
public final class SummaryText {
  private static final int TOP = 5;

  static final Comparator<Row> BUSIER =
      Comparator.comparingLong((Row link) -> link.integer("bytes"))
          .thenComparingLong(link -> link.integer("messages"));
  private static final Comparator<Row> SLOWER =
      Comparator.comparingLong(link -> link.nanos("latency_mean_s"));

  private final RunView run;
  private final Query part;
  private final PrintStream out;
  private final List<Row> busiest = new ArrayList<>();
  private final List<Row> slowest = new ArrayList<>();
  private boolean sawLinks;

  public SummaryText(RunView run, Query part, PrintStream out) {
    this.part = part;
    this.run = run;
    this.out = out;
  }

  /** The same table, but if it is that of links, the summary ranks them as they are written. */
  public Table sharing(Table table) {
    if (!table.name().equals("links")) {
      return table;
    }
    return new Table(table.name(), table.description(), table.parameters(), table.columns()) {
      @Override
      public void write(RunView same, Query all, RowWriter file) {
        table.write(same, all, new Tee(columns().size(), file, ranking(table), Long.MAX_VALUE));
        sawLinks = true;
      }
    };
  }

  public void print() {
    Summary summary = Summary.of(run);
    if (!part.isWholeRun()) {
      out.printf(
          "Only the part %s is analysed. The counts of events and messages, the errors, summary.json and report.html cover the whole run.%n%n",
          Focus.describe(run, part));
    }
    FindingsText findings = new FindingsText(run, part, out);
    findings.printErrors();
    PredictionText.printFixes(run, part, out);
    totals(summary);
    if (!sawLinks) {
      Table links = Tables.named("links");
      links.write(run, part, ranking(links));
    }
    links("Busiest links", busiest);
    links("Slowest links", slowest);
    new NetworkText(run, part, out).print();
    anomalies(summary.anomalies());
    findings.printOthers();
  }

  private void totals(Summary summary) {
    out.println(Words.plain(summary.run()) + ": " + summary.status());
    out.printf(
        "  %s, %s in %s, windows of %s%n",
        Words.count(summary.ranks(), "rank"),
        Words.count(summary.events(), "event"),
        Durations.describe(run.end() - run.start()),
        Durations.describe(run.scope(Query.ALL).width()));
    out.printf(
        "  %s, %s; %s and %s unmatched%n",
        Words.count(summary.messages(), "message"),
        summary.bytes() == null ? "bytes unknown" : Words.bytes(summary.bytes()),
        Words.count(summary.unmatchedSends(), "send"),
        Words.count(summary.unmatchedReceives(), "receive"));
    MainLoop loop = MainLoop.of(run);
    MainLoop.OfRank steps = loop.median();
    if (steps != null) {
      out.printf(
          "  %s of %s on average, marked by %s%n",
          Words.count(steps.steps(), "step"),
          Durations.describe(steps.meanStep()),
          Words.plain(String.valueOf(loop.marker())));
    }
    if (loop.note() != null) {
      out.println("  " + Words.plain(loop.note()));
    }
    Tables.named("efficiency")
        .rows(run, part.withOptions(Map.of("by", "run")))
        .forEach(this::efficiencies);
    if (summary.unmatchedSends() > 0) {
      out.printf(
          "  sent, whether matched or not: %s, %s%n",
          Words.count(summary.sentMessages(), "message"),
          summary.sentBytes() == null ? "bytes unknown" : Words.bytes(summary.sentBytes()));
    }
  }

  private void efficiencies(Row row) {
    if (Threads.of(run).isHybrid()) {
      figures(
          row,
          "  hybrid efficiency %s: MPI parallel efficiency %s, thread efficiency %s%n",
          "hybrid_efficiency",
          "parallel_efficiency",
          "thread_efficiency");
    }
    figures(
        row,
        "  parallel efficiency %s: load balance %s, serialisation %s, transfer %s%n",
        "parallel_efficiency",
        "load_balance",
        "serialisation_efficiency",
        "transfer_efficiency");
    long[] times =
        Stream.of("compute_s", "in_mpi_s", "io_s", "startup_s").mapToLong(row::nanos).toArray();
    double all = (double) LongStream.of(times).sum();
    if (times[2] > 0 || times[3] > 0) {
      out.printf(
          "  the ranks' time: %d%% computing, %d%% MPI, %d%% I/O, %d%% start-up%n",
          LongStream.of(times).mapToObj(time -> Math.round(100 * (double) time / all)).toArray());
    }
  }

  private void figures(Row row, String format, String... columns) {
    out.printf(
        format, Stream.of(columns).map(column -> Words.figure(row.number(column))).toArray());
  }

  private RowWriter ranking(Table links) {
    return Row.writer(
        links.columns(),
        link -> {
          if (link.integer("messages") > 0) {
            keepTop(busiest, link, BUSIER);
            keepTop(slowest, link, SLOWER);
          }
        });
  }

  private void links(String title, List<Row> links) {
    if (links.isEmpty()) {
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("sender", "receiver", "messages", "bytes", "mean latency", "99th percentile"));
    for (Row link : links) {
      rows.add(
          List.of(
              link.text("sender"),
              link.text("receiver"),
              Words.number(link.integer("messages")),
              Words.bytes(link.integer("bytes")),
              Durations.describe(link.nanos("latency_mean_s")),
              Durations.describe(link.nanos("latency_p99_s"))));
    }
    out.println("\n" + title);
    Words.table(out, 2, rows);
  }

  private void anomalies(List<Summary.Noted> anomalies) {
    if (!anomalies.isEmpty()) {
      out.println("\nAnomalies in the recording");
    }
    for (Summary.Noted each : anomalies) {
      out.println(
          Words.plain(
              "  "
                  + each.severity()
                  + ": "
                  + each.kind()
                  + " ("
                  + Words.number(each.count())
                  + "), first at "
                  + each.firstPosition()
                  + ": "
                  + each.detail()));
      out.println(Words.plain("    " + each.remedy()));
    }
  }

  private static void keepTop(List<Row> top, Row row, Comparator<Row> order) {
    int at = top.size();
    while (at > 0 && order.compare(row, top.get(at - 1)) > 0) {
      at--;
    }
    top.add(at, row);
    if (top.size() > TOP) {
      top.remove(TOP);
    }
  }
}
