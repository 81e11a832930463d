package io.echogram.analysis.view;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.Site;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Rows;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The function that fills most of each pixel of the timeline.
 *
 * @param pixels row after row, a place among the functions; NONE where most time is outside all
 *     calls
 */
public record TimelinePicture(List<String> functions, int[] pixels) {
  public static TimelinePicture of(RunView run, Query query, Pixels pixels) {
    Axis axis = Axis.ofLanes(run, query);
    List<Site> sites = run.catalog().sites();
    List<String> names = sites.stream().map(Site::getFunction).distinct().sorted().toList();
    int[] functions =
        sites.stream().mapToInt(s -> Collections.binarySearch(names, s.getFunction())).toArray();
    int[] lanes = IntStream.range(0, axis.groups()).map(row -> axis.members(row).size()).toArray();
    PixelFunctions picture = new PixelFunctions(pixels, lanes, names.size());
    run.scan(Fact.CALLS, query.rangeOnly(), calls -> add(calls, axis, functions, picture));
    return new TimelinePicture(names, picture.winners());
  }

  private static void add(Rows calls, Axis axis, int[] functions, PixelFunctions picture) {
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
}
