package io.echogram.processor.store;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.match.Overflow;
import io.echogram.analysis.match.Parking;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.schemas.avro.Definitions;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.Packing;
import io.echogram.schemas.rows.Rows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes what one partition holds of one run. It keeps the state's counters; {@link #save} last.
 */
public final class RunWriter {
  private static final int SOURCE_SHIFT = 16;
  private static final int PART_ROWS = 16_384;
  private static final int DELETIONS_PER_STEP = 50_000;

  private final Changes changes;
  private final Keys keys;
  private final RunState state;
  private final Shelves shelves;

  public RunWriter(Changes changes, RunState state) {
    this.changes = changes;
    this.keys = new Keys(state.getRun());
    this.state = state;
    this.shelves = new Shelves(changes, keys, state);
  }

  public void save() {
    changes.put(keys.state(), StoredRun.STATES.encode(state));
  }

  /** Notes how long a batch has waited, which tells a busy server from a dead source. */
  public void noteBacklog(long sentMs) {
    long now = System.currentTimeMillis();
    changes.put(
        Keys.backlog(),
        ByteBuffer.allocate(2 * Long.BYTES).putLong(now).putLong(now - sentMs).array());
  }

  public void define(Definitions definitions) {
    changes.put(
        keys.definitions(state.getDefinitionPages()), StoredRun.DEFINITIONS.encode(definitions));
    state.setDefinitionPages(state.getDefinitionPages() + 1);
  }

  public void append(Fact fact, Rows rows) {
    shelves.append(fact, rows);
  }

  public void append(Fact fact, Rows rows, byte[] packed) {
    shelves.append(fact, rows, packed);
  }

  public static boolean areFew(Rows rows) {
    return Shelves.areFew(rows);
  }

  public Rows defer(Fact fact, Rows rows) {
    return shelves.defer(fact, rows);
  }

  public Rows sealOpen(Fact fact) {
    return shelves.sealOpen(fact);
  }

  /**
   * Of the measures that could take this batch, gives those that have taken every batch before it,
   * and notes that no others are whole. Call it before the batch's first {@code append}.
   */
  public List<Measure> keep(List<Measure> offered) {
    boolean first = state.getOpenPages().isEmpty() && state.getSealedPages() == 0;
    BitSet before = KeptMeasures.decode(changes.get(keys.measures()));
    List<Measure> kept =
        offered.stream().filter(measure -> first || before.get(measure.shelf())).toList();
    BitSet now = new BitSet();
    kept.forEach(measure -> now.set(measure.shelf()));
    if (first || !now.equals(before)) {
      changes.put(keys.measures(), now.toByteArray());
    }
    return kept;
  }

  public void append(Measure measure, Cells cells, long width) {
    shelves.append(measure, cells, width);
  }

  public Overflow overflow() {
    return new StoredOverflow(changes, keys, state);
  }

  public Parking parking() {
    return new Parking() {
      @Override
      public @Nullable Rows take(long group, long page) {
        byte[] packed = changes.get(keys.parked(group, page));
        changes.put(keys.parked(group, page), null);
        return packed == null ? null : Packing.unpack(packed, 0);
      }

      @Override
      public void put(long group, long page, Rows rows) {
        changes.put(keys.parked(group, page), Packing.pack(rows, 0, rows.size()));
      }
    };
  }

  /** What the batch before left. */
  public Rows carried(Carried what, IdColumns ids, int width) {
    return carried(what, 0, ids, width);
  }

  /** What one source's batch before left. */
  public Rows carried(Carried what, int source, IdColumns ids, int width) {
    Rows rows = new Rows(width);
    for (int part = source << SOURCE_SHIFT; ; part++) {
      byte[] packed = changes.get(keys.carried(what, part));
      if (packed == null) {
        return rows;
      }
      rows.addAll(ids.widen(Packing.unpack(packed, 0), width));
    }
  }

  /** Leaves rows for the next batch, in place of those before. */
  public void carry(Carried what, Rows rows) {
    carry(what, 0, rows);
  }

  public void carry(Carried what, int source, Rows rows) {
    int part = source << SOURCE_SHIFT;
    for (int from = 0; from < rows.size(); from += PART_ROWS) {
      changes.put(
          keys.carried(what, part++),
          Packing.pack(rows, from, Math.min(rows.size(), from + PART_ROWS)));
    }
    for (; changes.get(keys.carried(what, part)) != null; part++) {
      changes.put(keys.carried(what, part), null);
    }
  }

  /** Deletes some of the run's keys, its state last. Gives true when none is left. */
  public boolean deleteSome() {
    List<byte[]> found = new ArrayList<>();
    changes
        .before()
        .scan(keys.data(), (key, value) -> found.add(key) && found.size() < DELETIONS_PER_STEP);
    found.forEach(key -> changes.put(key, null));
    boolean all = found.size() < DELETIONS_PER_STEP;
    if (all) {
      changes.put(keys.state(), null);
    }
    return all;
  }
}
