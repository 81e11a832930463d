package io.echogram.analysis.run;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Measure;
import io.echogram.schemas.avro.Definitions;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What one partition holds of one run. This is all that analyses know of the stores. */
public interface RunShard {
  /** Empty once the run is deleted. */
  Optional<RunState> state();

  /** A page of definitions, in the order of arrival and under its source's ids. */
  Definitions definitions(int page);

  List<Page> pages(Fact fact);

  /** The same, but it may leave out pages that end before a time. */
  default List<Page> pages(Fact fact, long from) {
    return pages(fact);
  }

  default Horizon horizon() {
    return Horizon.NONE;
  }

  List<Page> pages(Measure measure);

  /**
   * Whether a measure's pages cover all the facts here. They do not if it is newer than the run.
   */
  boolean keeps(Measure measure);

  /**
   * Shows the facts that are not final, and so are on no shelf and in no stored cell: calls under
   * way, levels that still hold, and ends that wait for a partner.
   */
  void provisional(Fact fact, RunState state, Consumer<Rows> visitor);
}
