package io.echogram.analysis.time;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.Listing;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.MarkRow;

/** Lists Paje's events without duration. */
public final class Marks {
  private Marks() {}

  public static Listing<MarkRow> of(RunView run, Query query) {
    return new Listing<>(
        run,
        Fact.MARKS,
        query,
        mark -> query.contains(mark.time()) && query.keepsRank(mark.container()),
        MarkRow.BY_TIME);
  }
}
