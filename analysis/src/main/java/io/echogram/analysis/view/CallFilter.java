package io.echogram.analysis.view;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.time.SampleCounts;
import io.echogram.schemas.Callers;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which calls a search is for: by rank, lane, function, call path and line, as far as given. */
final class CallFilter {
  private final RunView run;
  private final Query query;
  private final Catalog names;
  private final @Nullable String function;
  private final @Nullable String pathId;
  private final BitSet sites = new BitSet();
  private final Map<Long, Boolean> onPath = new HashMap<>();

  CallFilter(RunView run, Query query) {
    this.run = run;
    this.query = query;
    names = run.catalog();
    function = query.options().get("function");
    pathId = query.options().get("path_id");
    IntStream.range(0, names.sites().size())
        .filter(site -> isNamed(site) && isAtSource(site))
        .forEach(sites::set);
  }

  /** Whether it asks for some calls of a rank and not for others. */
  boolean isSelective() {
    return function != null || pathId != null;
  }

  /** Whether no call can pass, so that none need be read. */
  boolean keepsNoCall() {
    return sites.isEmpty();
  }

  boolean keeps(CallRow call) {
    return sites.get(call.site())
        && query.keepsRank(call.rank())
        && query.keeps("lane", names.lanes().get(call.lane()).getName())
        && (pathId == null || isOnPath(call.site(), call.callers()));
  }

  /** Shows the stretches of {@code (computing)} in a range that it keeps. */
  void forEachComputing(Query range, Consumer<SingleCall> visitor) {
    if (function == null
        ? CallPaths.id(List.of(Callers.COMPUTING)).equals(pathId)
        : function.equals(Callers.COMPUTING)) {
      ComputingStretches.forEach(
          run,
          range,
          stretch -> {
            if ((pathId == null || isOnPath(stretch.site(), stretch.callers()))
                && query.keeps("source", names.source(stretch.sourceSite()))) {
              visitor.accept(stretch);
            }
          });
    }
  }

  private boolean isOnPath(int site, long callers) {
    CallPaths paths = CallPaths.of(run);
    return onPath.computeIfAbsent(
        site == Values.NONE ? Callers.TOP : paths.within(site, callers),
        first -> paths.id(site, callers).equals(pathId));
  }

  private boolean isNamed(int site) {
    return function == null
        || MpiCall.plainName(String.valueOf(names.function(site)))
            .equalsIgnoreCase(MpiCall.plainName(function))
        || function.equals(names.source(site))
        || (names.isSampled(site)
            && function.equals(
                SampleCounts.of(run, Query.ALL)
                    .line(query.rank() == Query.ANY ? Values.NONE : query.rank(), site)));
  }

  /** Tables give a sampled function the line that most samples found, which is no one call's. */
  private boolean isAtSource(int site) {
    return (names.isSampled(site)
            && names.library(site) == null
            && !Callers.COMPUTING.equals(names.function(site)))
        || query.keeps("source", names.source(site));
  }
}
