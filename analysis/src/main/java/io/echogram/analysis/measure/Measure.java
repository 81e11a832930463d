package io.echogram.analysis.measure;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells.Fold;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.IdKind;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over facts. The topology applies it to every batch and stores the cells. A query for
 * a range or a width that those cannot answer applies the same code to the stored facts.
 *
 * <p>The result must not depend on how the facts are split or ordered.
 */
public abstract class Measure {
  /** What a key column means, for those that queries narrow by. A window can only be the first. */
  public enum Key {
    /** A window's index, stored at the run's own width. */
    WINDOW,
    /**
     * A window's index, stored at the round width whatever the run's. For spreading spans over
     * windows, which a narrow width would make endless.
     */
    ROUND_WINDOW,
    SENDER,
    RECEIVER,
    RANK,
    /** A container that queries do not narrow by. */
    CONTAINER,
    LANE,
    SITE,
    GROUP,
    TEXT,
    VARIABLE,
    /** Anything but an id. */
    OTHER
  }

  private final int shelf;
  private final Set<Fact> facts;
  private final List<Key> keys;
  private final List<Fold> folds;

  /**
   * @param shelf its number in the stores, from 32 to 127: never changed and never reused. A
   *     measure whose cells change their shape or meaning takes a new one
   */
  protected Measure(int shelf, Set<Fact> facts, List<Key> keys, List<Fold> folds) {
    this.shelf = shelf;
    this.facts = facts;
    this.keys = keys;
    this.folds = folds;
  }

  /** Adds those of the rows, or those parts of them, that lie in the scope. */
  public abstract void add(Fact fact, Rows rows, Scope scope, Cells cells);

  /** What some container must have for it to be kept, such as a platform's host; else null. */
  public @Nullable TraitKind neededTrait() {
    return null;
  }

  public final int shelf() {
    return shelf;
  }

  public final Set<Fact> facts() {
    return facts;
  }

  public final List<Key> keys() {
    return keys;
  }

  /** Only keys hold ids: folding them would depend on their order. */
  public IdColumns ids() {
    IdColumns ids = IdColumns.EMPTY;
    for (int column = 0; column < keys.size(); column++) {
      ids =
          switch (keys.get(column)) {
            case SENDER, RECEIVER, RANK, CONTAINER -> ids.with(IdKind.CONTAINER, column);
            case LANE -> ids.with(IdKind.LANE, column);
            case SITE -> ids.with(IdKind.SITE, column);
            case GROUP -> ids.with(IdKind.GROUP, column);
            case TEXT -> ids.with(IdKind.TEXT, column);
            case VARIABLE -> ids.with(IdKind.VARIABLE, column);
            case WINDOW, ROUND_WINDOW, OTHER -> ids;
          };
    }
    return ids;
  }

  public final boolean isWindowed() {
    return keys.get(0) == Key.WINDOW || keys.get(0) == Key.ROUND_WINDOW;
  }

  /** The width that its cells are stored at, given the run's setting and its length so far. */
  public final long storedWidth(long windowNanos, long duration) {
    if (!isWindowed()) {
      return 1;
    }
    return keys.get(0) == Key.WINDOW && windowNanos > 0 ? windowNanos : Scope.roundWidth(duration);
  }

  public final Cells newCells() {
    return new Cells(keys.size(), folds);
  }
}
