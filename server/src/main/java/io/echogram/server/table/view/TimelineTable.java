package io.echogram.server.table.view;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.view.Pixels;
import io.echogram.analysis.view.TimelinePicture;
import io.echogram.server.table.RowWriter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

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
        List.of(FROM, TO, SPAN, GROUPS, ONLY, OPEN),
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
    Pixels pixels = Pixels.of(run, query, PIXELS);
    TimelinePicture picture = TimelinePicture.of(run, query, pixels);
    encode(picture.pixels())
        .forEach(
            (function, runs) ->
                out.text(picture.functions().get(function))
                    .seconds(pixels.from())
                    .seconds(pixels.width())
                    .integer(pixels.count())
                    .text(runs.text.toString().strip()));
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
