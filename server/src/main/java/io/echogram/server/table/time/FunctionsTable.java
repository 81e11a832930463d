package io.echogram.server.table.time;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The functions table. */
public final class FunctionsTable extends Table {
  private static final Parameter BY =
      new Parameter(
          "by",
          "rank (the default), function to add the ranks up, or source to tell source lines apart.");

  private record Place(int rank, String function, String source) {}

  private record Time(long calls, long inclusive, long exclusive) {
    Time plus(Time other) {
      return new Time(
          calls + other.calls, inclusive + other.inclusive, exclusive + other.exclusive);
    }
  }

  public FunctionsTable() {
    super(
        "functions",
        "The time in each function or Paje state, by rank and then longest exclusive time first.",
        List.of(FROM, TO, RANK, BY),
        List.of(
            text("rank", "The rank; null with by=function."),
            text("function", "The function or state."),
            integer("calls", "The calls that are under way at any time in the range."),
            number("inclusive_s", "With the functions that it calls. Recursion counts once."),
            number("exclusive_s", "Without them."),
            text("source", "With by=source, the file and line where the trace tells.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    String by = query.choice("by", "rank", "function", "source");
    Catalog names = run.catalog();
    Map<Place, Time> times = new HashMap<>();
    int[] current = {NONE};
    run.slices(
        Profile.MEASURE,
        query,
        Slice.Filter.ALL,
        cells -> {
          for (int cell : cells.rows().order(Profile.RANK)) {
            int rank = by.equals("function") ? NONE : cells.rows().id(cell, Profile.RANK);
            if (rank != current[0]) {
              flush(times, names, out);
              current[0] = rank;
            }
            var site = names.sites().get(cells.rows().id(cell, Profile.SITE));
            String source = by.equals("source") && site.getSource() != null ? site.getSource() : "";
            times.merge(
                new Place(rank, site.getFunction(), source),
                new Time(
                    cells.get(cell, Profile.CALLS),
                    cells.get(cell, Profile.INCLUSIVE),
                    cells.get(cell, Profile.EXCLUSIVE)),
                Time::plus);
          }
        });
    flush(times, names, out);
  }

  private static void flush(Map<Place, Time> times, Catalog names, RowWriter out) {
    List<Map.Entry<Place, Time>> rows = new ArrayList<>(times.entrySet());
    rows.sort(
        Comparator.comparingLong((Map.Entry<Place, Time> row) -> -row.getValue().exclusive)
            .thenComparing(row -> row.getKey().function)
            .thenComparing(row -> row.getKey().source));
    for (Map.Entry<Place, Time> row : rows) {
      Place place = row.getKey();
      Time time = row.getValue();
      if (time.calls > 0) {
        out.text(names.name(place.rank)).text(place.function).integer(time.calls);
        // Below 0 only where a trace's time steps back, so that a call outlasts its caller.
        out.seconds(time.inclusive).seconds(Math.max(0, time.exclusive));
        out.text(place.source.isEmpty() ? null : place.source);
      }
    }
    times.clear();
  }
}
