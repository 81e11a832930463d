package io.echogram.processor.store;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Horizon;
import io.echogram.schemas.avro.RunState;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes sealed pages off the shelves of one run: detail that is dropped, and cells that are merged.
 * A page's entry goes at once. Its rows stay for a while, since a query may be about to read them.
 */
public final class OldPages {

  /** Their cells fit the heap. */
  private static final int MOST_MERGED = 16;

  private final Changes changes;
  private final Keys keys;
  private final RunState state;

  public OldPages(Changes changes, RunState state) {
    this.changes = changes;
    this.keys = new Keys(state.getRun());
    this.state = state;
  }

  public Trimmed trimmed() {
    return Trimmed.decode(changes.get(keys.trimmed()));
  }

  /** Notes that the rival waits up to a time are stored among the waits. */
  public void noteSettled(long until) {
    Trimmed was = trimmed();
    note(new Trimmed(was.detailFrom(), until, was.withdrawn(), was.freed()));
  }

  /** Drops the pages of detail that end before a time. */
  public void drop(long before, long nowMs) {
    Trimmed was = trimmed();
    long withdrawn = was.withdrawn();
    for (Fact fact : Horizon.DETAIL) {
      for (Shelves.Sealed sealed : Shelves.sealed(changes.before(), keys, fact.ordinal())) {
        if (sealed.page().last() < before) {
          retire(fact.ordinal(), sealed, nowMs);
          withdrawn = Math.max(withdrawn, fact == Fact.MESSAGES ? sealed.messageRecords() : 0);
        }
      }
    }
    note(
        new Trimmed(
            Math.max(before, was.detailFrom()), was.settledUntil(), withdrawn, was.freed()));
  }

  /**
   * Merges a measure's sealed pages once their size has doubled. A query then reads about as many
   * cells as differ, however long the run is, and each cell is written only a few times.
   */
  public void merge(Measure measure, long width, long nowMs) {
    List<Shelves.Sealed> all = Shelves.sealed(changes.before(), keys, measure.shelf());
    byte[] noted = changes.get(keys.merged(measure.shelf()));
    long firstNew = noted == null ? 0 : ByteBuffer.wrap(noted).getLong();
    // The bytes of the pages that came after the last merge, less those of the others.
    long excess =
        all.stream()
            .mapToLong(each -> each.number() < firstNew ? -each.bytes() : each.bytes())
            .sum();
    if (all.size() < 2 || excess < 0) {
      return;
    }
    List<Shelves.Sealed> taken = all.subList(Math.max(0, all.size() - MOST_MERGED), all.size());
    long before = state.getSealedPages();
    new Shelves(changes, keys, state)
        .seal(measure, taken.stream().map(Shelves.Sealed::page).toList(), width);
    taken.forEach(each -> retire(measure.shelf(), each, nowMs));
    // While merging halves the newest pages, it goes on to the older ones.
    if (taken.size() == all.size() || 2 * (state.getSealedPages() - before) > taken.size()) {
      changes.put(
          keys.merged(measure.shelf()),
          ByteBuffer.allocate(Long.BYTES).putLong(state.getSealedPages()).array());
    }
  }

  /** Removes the rows of the pages that were taken off by a time. Gives true if others are left. */
  public boolean free(long byMs) {
    List<Long> due = new ArrayList<>();
    boolean[] left = {false};
    changes
        .before()
        .scan(
            keys.retired(),
            (key, time) -> {
              if (ByteBuffer.wrap(time).getLong() <= byMs) {
                due.add(ByteBuffer.wrap(key).getLong(key.length - Long.BYTES));
              } else {
                left[0] = true;
              }
              return true;
            });
    for (long page : due) {
      changes.put(keys.page(page), null);
      changes.put(keys.retired(page), null);
    }
    Trimmed was = trimmed();
    if (!due.isEmpty() && was.detailFrom() > Scope.EARLIEST) {
      note(
          new Trimmed(
              was.detailFrom(), was.settledUntil(), was.withdrawn(), was.freed() + due.size()));
    }
    return left[0];
  }

  private void retire(int shelf, Shelves.Sealed sealed, long nowMs) {
    changes.put(keys.sealed(shelf, sealed.number()), null);
    changes.put(
        keys.retired(sealed.number()), ByteBuffer.allocate(Long.BYTES).putLong(nowMs).array());
  }

  private void note(Trimmed trimmed) {
    changes.put(keys.trimmed(), trimmed.encode());
  }
}
