package io.echogram.server.table.time;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.TO;

import com.carrotsearch.hppc.IntArrayList;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.message.LinkSums;
import io.echogram.analysis.network.LinkLoads;
import io.echogram.analysis.network.Routes;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Focus;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.analysis.run.Summary;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.FunctionTime;
import io.echogram.analysis.time.RankWaits;
import io.echogram.analysis.time.TimeSplit;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Durations;
import io.echogram.schemas.MpiCall;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import io.echogram.server.table.time.SideBySide.Metric;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Two runs side by side: the run that it is written for is a, and the other b. */
public final class Comparison extends Table {
  public static final String DESCRIPTION =
      "Two runs side by side, matched by name. For each metric, the largest change comes first.";
  public static final List<Parameter> PARAMETERS =
      List.of(
          FROM,
          TO,
          new Parameter("section", "all (the default), run, functions, links, waits or network."),
          new Parameter("metric", "Only this metric, such as exclusive_s."),
          new Parameter("top", "Only this many of the largest changes of each metric."));
  public static final List<Column> COLUMNS =
      List.of(
          text("section", "run, functions, links, waits or network."),
          text(
              "name",
              "The function, the link, the rank and kind of wait, or the network link; null for the run."),
          text("metric", "What is compared, with its unit."),
          number("a", "In the first run."),
          number("b", "In the second."),
          number(
              "change",
              "b - a; null if either is unknown, or if a run is still going, deadlocked, failed or was cut off."),
          number("relative_change", "The change as a share of a; null where a is 0."),
          text(
              "note",
              "Of the run's length, the verdict; else whether the figure is a sum over all ranks, and why it is unknown."));

  private static final List<String> SECTIONS =
      List.of("run", "functions", "links", "waits", "network");
  public static final String SUMMED = "Summed over all ranks.";
  private static final double SAME = 0.0005;

  private final RunView other;

  public Comparison(RunView other) {
    super("compare", DESCRIPTION, PARAMETERS, COLUMNS);
    this.other = other;
  }

  /**
   * Whether the parameter {@code to} ends a part, whose length then says nothing of the run's
   * speed.
   */
  public static boolean isCutShort(RunView run, Query part) {
    long to =
        part.options().containsKey(Focus.PARAMETER)
            ? Query.parse(part.options(), run.catalog()).to()
            : part.to();
    return to == part.to() && to < run.end();
  }

  /** The part of the other run that goes with a query of the first. Each run has its own focus. */
  private static Query partOf(RunView other, Query query) {
    return query.options().containsKey(Focus.PARAMETER)
        ? Focus.parse(query.options(), other)
        : query;
  }

  /** One sentence. */
  public static String verdict(RunView a, RunView b, Query range) {
    String broken =
        Stream.of(a, b)
            .flatMap(
                run ->
                    Stream.ofNullable(Findings.whyBroken(run))
                        .map(why -> (run.equals(a) ? "A (" : "B (") + run.name() + ") " + why))
            .collect(Collectors.joining(" and "));
    if (!broken.isEmpty()) {
      return broken + ", so the run times cannot be compared.";
    }
    if (isCutShort(a, range) || isCutShort(b, partOf(b, range))) {
      return "Only a range of each run is compared, which says nothing of their run times.";
    }
    long before = a.duration(range);
    long after = b.duration(partOf(b, range));
    double change = (double) (after - before) / (double) before;
    String how =
        after == before || Math.abs(change) < SAME
            ? "as long as"
            : before == 0
                ? "longer than"
                : String.format(
                    Locale.ROOT,
                    "%.1f%% %s time than",
                    100 * Math.abs(change),
                    change < 0 ? "less" : "more");
    return "%sB (%s) takes %s A (%s): %s against %s."
        .formatted(
            range.rangeOnly().isWholeRun() ? "" : "In the selected part, ",
            b.name(),
            how,
            a.name(),
            Durations.describe(after),
            Durations.describe(before));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {

    String wanted =
        query.choice(
            "section", Stream.concat(Stream.of("all"), SECTIONS.stream()).toArray(String[]::new));
    int top = (int) query.number("top", Integer.MAX_VALUE, 1, Integer.MAX_VALUE);
    boolean comparable = Findings.whyBroken(run) == null && Findings.whyBroken(other) == null;
    for (String section : wanted.equals("all") ? SECTIONS : List.of(wanted)) {
      SideBySide figures =
          switch (section) {
            case "run" ->
                new SideBySide(
                    "",
                    Metric.sum("duration_s"),
                    Metric.sum("compute_s"),
                    Metric.sum("wait_s"),
                    Metric.sum("mpi_s"),
                    Metric.mean("load_balance"),
                    Metric.mean("communication_efficiency"),
                    Metric.mean("parallel_efficiency"));
            case "functions" ->
                new SideBySide(
                    "",
                    Metric.sum("exclusive_s"),
                    Metric.sum("inclusive_s"),
                    Metric.count("calls"));
            case "links" ->
                new SideBySide(
                    " -> ",
                    Metric.mean("latency_mean_s"),
                    Metric.count("bytes"),
                    Metric.count("messages"));
            case "waits" -> new SideBySide(" ", Metric.sum("wait_s"));
            default ->
                new SideBySide(
                    "",
                    Metric.mean("utilisation_mean"),
                    Metric.count("bytes"),
                    Metric.count("messages"));
          };
      read(section, run, query.rangeOnly(), 0, figures);
      read(section, other, partOf(other, query).rangeOnly(), 1, figures);
      forgetUnrecorded(section, run, other, 0, figures);
      forgetUnrecorded(section, other, run, 1, figures);
      boolean whole = section.equals("run");
      figures.write(
          section,
          top,
          metric -> query.keeps("metric", metric),
          comparable,
          metric ->
              metric.name().equals("duration_s")
                  ? verdict(run, other, query)
                  : section.equals("functions") || (whole && !metric.mean()) ? SUMMED : null,
          out);
    }
  }

  /** What only the peer's trace could have shown has not gone down to 0 in a run. */
  private static void forgetUnrecorded(
      String section, RunView run, RunView peer, int side, SideBySide figures) {
    String it = (side == 0 ? "A (" : "B (") + run.name() + ")";
    Catalog names = run.catalog();
    Summary summary = Summary.of(run);
    boolean ofMessages = section.equals("links") || section.equals("network");
    if (section.equals("network") && !Routes.hasPlatform(names)) {
      figures.forget(side, link -> true, it + " has no platform.");
    } else if (ofMessages && summary.messages() == 0 && summary.unmatchedSends() > 0) {
      figures.forget(side, link -> true, it + " has sends, but none of their receives.");
    } else if (section.equals("functions") && hasOnlyMpi(run) && !hasOnlyMpi(peer)) {
      figures.forget(
          side,
          name -> !MpiCall.of(name).isMpi() && !name.equals(Callers.COMPUTING),
          it + " has no record of the program's own functions, whose time is in (computing).");
    } else if (section.equals("waits") && Activity.of(run).mpiRanks().isEmpty()) {
      figures.forget(side, rank -> true, it + " has no call that is known to wait.");
    } else if (section.equals("waits")) {
      UnknownWaits.of(run).all().stream()
          .collect(
              Collectors.groupingBy(
                  UnknownWaits.UnknownWait::why,
                  TreeMap::new,
                  Collectors.mapping(
                      doubt -> String.valueOf(names.name(doubt.rank())), Collectors.toSet())))
          .forEach(
              (why, ranks) ->
                  figures.forget(
                      side, ranks::contains, "Some waits of " + it + " are not known. " + why));
    }
  }

  private static boolean hasOnlyMpi(RunView run) {
    return IntStream.range(0, run.catalog().sites().size())
        .allMatch(
            site ->
                run.catalog().call(site).isMpi()
                    || Callers.COMPUTING.equals(run.catalog().function(site)));
  }

  private static void read(String section, RunView run, Query range, int side, SideBySide into) {
    Catalog names = run.catalog();
    switch (section) {
      case "run" -> readRun(run, range, side, into);
      case "functions" ->
          FunctionTime.forEach(
              run,
              range,
              FunctionTime.By.FUNCTION,
              each ->
                  into.add(
                      side,
                      into.word(MpiCall.plainName(each.function()), each.function()),
                      NONE,
                      each.exclusive(),
                      each.inclusive(),
                      each.calls()));
      case "links" -> readLinks(run, range, side, into);
      case "waits" ->
          RankWaits.of(run, range)
              .forEach(
                  each ->
                      into.add(
                          side,
                          into.word(String.valueOf(names.name(each.rank()))),
                          into.word(Wait.KINDS.get(each.kind())),
                          each.time()));
      default ->
          new LinkLoads(run, new Routes(run), range)
              .ranking()
              .forEach(
                  link ->
                      into.add(
                          side,
                          into.word(link.link().getName()),
                          NONE,
                          billionths(link.mean()),
                          link.load().knownBytes(),
                          link.load().messages));
    }
  }

  private static void readRun(RunView run, Query range, int side, SideBySide into) {
    TimeSplit split = TimeSplit.whole(run, range);
    boolean mpi = !split.ranks().isEmpty();
    boolean known =
        mpi
            && (UnknownWaits.of(run).why() == null
                || split.total().waiting() + split.total().mpi() == 0);
    into.add(
        side,
        NONE,
        NONE,
        run.duration(range),
        mpi ? split.total().compute() : UNKNOWN,
        known ? split.total().waiting() : UNKNOWN,
        known ? split.total().mpi() : UNKNOWN,
        billionths(split.loadBalance()),
        billionths(split.communicationEfficiency()),
        billionths(split.parallelEfficiency()));
  }

  private static void readLinks(RunView run, Query range, int side, SideBySide into) {
    // Links come in no order, so ranks get their words in the order of their ids.
    IntArrayList words = new IntArrayList();
    IntUnaryOperator word =
        rank -> {
          while (words.size() <= rank) {
            words.add(into.word(String.valueOf(run.catalog().name(words.size()))));
          }
          return words.get(rank);
        };
    LinkSums.forEach(
        run,
        range,
        Slice.Filter.ALL,
        (sender, receiver, messages, bytes, latency) ->
            into.add(
                side,
                word.applyAsInt(sender),
                word.applyAsInt(receiver),
                latency,
                bytes,
                messages));
  }

  private static long billionths(double share) {
    return Double.isFinite(share) ? Math.round(1e9 * share) : UNKNOWN;
  }
}
