package io.echogram.processor.store;

import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunNaming;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.SharedResults;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;

/** An upgrade adds a measure while runs are stored, or half stored. */
class KeptMeasuresTest {
  /** Counts marks, and how many it has been shown. */
  private static final class MarkCount extends Measure {
    long shown;

    MarkCount(int shelf) {
      super(shelf, Set.of(Fact.MARKS), List.of(Key.OTHER), List.of(SUM));
    }

    @Override
    public void add(Fact fact, Rows rows, Scope scope, Cells cells) {
      shown += rows.size();
      cells.add(cells.at(0), 1, rows.size());
    }
  }

  private static final class Memory implements Partition {
    final NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);

    @Override
    public byte[] get(byte[] key) {
      return entries.get(key);
    }

    @Override
    public void scan(byte[] prefix, BiPredicate<byte[], byte[]> visitor) {
      for (Map.Entry<byte[], byte[]> entry : entries.tailMap(prefix).entrySet()) {
        if (!Arrays.equals(Arrays.copyOf(entry.getKey(), prefix.length), prefix)
            || !visitor.test(entry.getKey(), entry.getValue())) {
          return;
        }
      }
    }
  }

  private final Memory store = new Memory();
  private final RunState state = new RunState();

  /** Release 0.1.0 had shelf 54, and not 37. */
  private final MarkCount old = new MarkCount(54);

  private final MarkCount added = new MarkCount(37);

  KeptMeasuresTest() {
    state.setRun("run");
    state.setExpectedSources(1);
    state.setSources(List.of());
    state.setPhase(Phase.DONE);
    state.setOpenPages(new ArrayList<>());
  }

  @Test
  void aMeasureThatTookEveryBatchIsReadFromItsCells() {
    batch(3, old, added);
    batch(4, old, added);
    added.shown = 0;

    assertThat(count(added)).isEqualTo(7);
    assertThat(added.shown).isZero();
  }

  @Test
  void aRunStoredBeforeAMeasureIsMeasuredFromItsFacts() {
    batch(3, old);

    assertThat(count(added)).isEqualTo(3);
  }

  @Test
  void aRunHalfStoredBeforeAMeasureIsNotUndercounted() {
    batch(3, old);
    batch(4, old, added);

    assertThat(count(added)).isEqualTo(7);
  }

  @Test
  void aRunThatTheFirstReleaseBeganKeepsItsOwnCells() {
    batch(3, old);
    store.entries.remove(new Keys("run").measures());
    batch(4, old, added);
    old.shown = 0;

    assertThat(count(added)).isEqualTo(7);
    assertThat(count(old)).isEqualTo(7);
    assertThat(old.shown).isZero();
  }

  @Test
  void aBatchTakenByAnOlderInstanceIsNotLeftOut() {
    batch(3, old, added);
    batch(4, old);
    batch(5, old, added);

    assertThat(count(added)).isEqualTo(12);
  }

  /** Stores marks, as a release with these measures would. */
  private void batch(int count, Measure... measures) {
    Rows marks = new Rows(Fact.MARKS.width());
    for (int i = 0; i < count; i++) {
      marks.add(new long[marks.width()]);
    }
    Changes changes = new Changes(store);
    RunWriter writer = new RunWriter(changes, state);
    List<Measure> kept = writer.keep(List.of(measures));
    writer.append(Fact.MARKS, marks);
    for (Measure measure : kept) {
      Cells cells = measure.newCells();
      measure.add(Fact.MARKS, marks, Scope.all(1), cells);
      writer.append(measure, cells, 1);
    }
    changes.drain(store.entries::put);
  }

  private long count(Measure measure) {
    RunView.Part part = new RunView.Part(0, new StoredRun(store, "run"), state);
    Cells cells =
        new RunView(List.of(part), new RunNaming(part, List.of(part), true), 0, new SharedResults())
            .cells(measure, Query.ALL);
    return cells.get(cells.at(0), 1);
  }
}
