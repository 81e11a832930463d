package io.echogram.processor.core;

import io.echogram.analysis.Measures;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.RivalWaits;
import io.echogram.processor.store.Changes;
import io.echogram.processor.store.OldPages;
import io.echogram.processor.store.Partition;
import io.echogram.processor.store.RunWriter;
import io.echogram.processor.store.StoredRun;
import io.echogram.processor.store.Trimmed;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import java.util.function.Consumer;

/** Keeps the cost of one partition's long runs flat, and their disk bounded. */
public final class Upkeep {
  private final Partition store;
  private final Consumer<Changes> commit;
  private final Output output;

  public Upkeep(Partition store, Consumer<Changes> commit, Output output) {
    this.store = store;
    this.commit = commit;
    this.output = output;
  }

  /**
   * Merges the cells of a running run, and frees old pages. Gives true if it should be called
   * again.
   */
  public boolean tidy(String run, long nowMs, long graceMs) {
    RunState state = new StoredRun(store, run).state().orElse(null);
    if (state == null || state.getDeleting()) {
      return false;
    }
    Changes changes = new Changes(store);
    OldPages old = new OldPages(changes, state);
    boolean waiting = old.free(nowMs - graceMs);
    long sealed = state.getSealedPages();
    if (state.getPhase() == Phase.RUNNING && state.getFailure() == null) {
      Measures.ALL.forEach(measure -> old.merge(measure, width(measure, state), nowMs));
    }
    boolean merged = state.getSealedPages() > sealed;
    if (merged) {
      new RunWriter(changes, state).save();
    }
    commit.accept(changes);
    return waiting || merged;
  }

  /** Follows an order, unless it has been followed before or is for an earlier run of the name. */
  public void trim(String run, Trim order, long nowMs) {
    StoredRun stored = new StoredRun(store, run);
    RunState state = stored.state().orElse(null);
    if (state == null || state.getDeleting() || state.getStartedMs() != order.startedMs()) {
      return;
    }
    Changes changes = new Changes(store);
    OldPages old = new OldPages(changes, state);
    Trimmed was = old.trimmed();
    RivalWaits.Stretch settled = order.settled();
    if (settled == null) {
      old.drop(order.dropBefore(), nowMs);
      output.withdrawMessages(state, was.withdrawn(), old.trimmed().withdrawn());
    } else if (settled.from() == was.settledUntil()) {
      RunWriter writer = new RunWriter(changes, state);
      writer.append(Fact.WAITS, settled.waits());
      for (Measure measure : Measures.ALL) {
        if (measure.facts().contains(Fact.WAITS) && stored.keeps(measure)) {
          Cells cells = measure.newCells();
          measure.add(Fact.WAITS, settled.waits(), Scope.all(width(measure, state)), cells);
          writer.append(measure, cells, width(measure, state));
        }
      }
      old.noteSettled(settled.until());
      writer.save();
    }
    commit.accept(changes);
  }

  static long width(Measure measure, RunState state) {
    return measure.storedWidth(state.getWindowNs(), state.getWatermarkNs() - state.getStartNs());
  }
}
