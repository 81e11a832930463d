package io.echogram.server.table.view;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.Site;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import io.echogram.server.table.RowWriter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The timeline table. */
public final class TimelineTable extends ViewTable {
  private static final int PIXELS = 1000;

  public TimelineTable() {
    super(
        "timeline",
        "A picture of at most "
            + PIXELS
            + " pixels of time by the groups of the lanes' axis. A pixel belongs to the function"
            + " that has most exclusive time in it, or to none if more is outside every call.",
        List.of(FROM, TO, Axis.SPAN, Axis.GROUPS, Axis.ONLY, Axis.OPEN),
        List.of(
            text("function", "A function that has pixels."),
            number("start_s", "Where the picture begins."),
            number("pixel_s", "The time that a pixel spans."),
            integer("columns", "The pixels in one row of the picture."),
            text(
                "runs",
                "Its pixels, row after row: in turn how many to pass over and how many are its"
                    + " own, with spaces between.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Axis axis = Axis.ofLanes(run, query);
    Pixels pixels = Pixels.of(run, query, PIXELS);
    List<Site> sites = run.catalog().sites();
    List<String> names = sites.stream().map(Site::getFunction).distinct().sorted().toList();
    int[] functions =
        sites.stream().mapToInt(s -> Collections.binarySearch(names, s.getFunction())).toArray();
    int[] lanes = IntStream.range(0, axis.groups()).map(row -> axis.members(row).size()).toArray();
    Dominance picture = new Dominance(pixels, lanes, names.size());
    run.scan(Fact.CALLS, query.rangeOnly(), calls -> add(calls, axis, functions, picture));
    encode(picture.winners())
        .forEach(
            (function, runs) ->
                out.text(names.get(function))
                    .seconds(pixels.from())
                    .seconds(pixels.width())
                    .integer(pixels.count())
                    .text(runs.text.toString().strip()));
  }

  private static void add(Rows calls, Axis axis, int[] functions, Dominance picture) {
    for (CallRow call = new CallRow(calls); call.next(); ) {
      long start = call.start();
      long end = call.end();
      int row = axis.of(call);
      int site = call.site();
      int caller = call.caller();
      // A site that a running run has gained meanwhile shows in the next picture.
      if (end > start && row != Axis.OUTSIDE && Math.max(site, caller) < functions.length) {
        picture.add(
            row,
            functions[site],
            caller == NONE || axis.isOpened(row) ? NONE : functions[caller],
            start,
            end);
      }
    }
  }

  private static final class Runs {
    final StringBuilder text = new StringBuilder();
    int end;
  }

  private static Map<Integer, Runs> encode(int[] winners) {
    Map<Integer, Runs> all = new TreeMap<>();
    for (int from = 0, to = 0; from < winners.length; from = to) {
      while (to < winners.length && winners[to] == winners[from]) {
        to++;
      }
      if (winners[from] != NONE) {
        Runs runs = all.computeIfAbsent(winners[from], function -> new Runs());
        runs.text.append(from - runs.end).append(' ').append(to - from).append(' ');
        runs.end = to;
      }
    }
    return all;
  }
}
