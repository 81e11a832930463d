package io.echogram.analysis.measure;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells.Fold;
import io.echogram.schemas.rows.Rows;
import java.util.List;

/**
 * A measure whose cells are added up from those of a finer one, which are fewer than the facts. It
 * spares a query the million links that it would only add together.
 */
public abstract class RollUp extends Measure {
  private final Measure source;

  /**
   * @param source has no windows, and comes before this in the list of all measures
   */
  protected RollUp(int shelf, Measure source, List<Key> keys, List<Fold> folds) {
    super(shelf, source.facts(), keys, folds);
    this.source = source;
  }

  public final Measure source() {
    return source;
  }

  /** Adds cells of the source. */
  public abstract void addUp(Rows finer, Cells cells);

  @Override
  public final void add(Fact fact, Rows rows, Scope scope, Cells cells) {
    Cells finer = source.newCells();
    source.add(fact, rows, scope, finer);
    addUp(finer.rows(), cells);
  }
}
