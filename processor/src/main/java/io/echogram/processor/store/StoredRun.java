package io.echogram.processor.store;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.match.Pairing;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Horizon;
import io.echogram.analysis.run.Page;
import io.echogram.analysis.run.RunShard;
import io.echogram.analysis.run.SourceStates;
import io.echogram.schemas.avro.Definitions;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Packing;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.wire.AvroCodec;
import io.echogram.schemas.wire.BuiltInRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads what one partition holds of one run. */
public final class StoredRun implements RunShard {
  /**
   * These records begin with their schema's id, which is the version of all that the run stores.
   */
  static final AvroCodec<RunState> STATES =
      new AvroCodec<>(RunState::new, new BuiltInRegistry(), "");

  static final AvroCodec<Definitions> DEFINITIONS =
      new AvroCodec<>(Definitions::new, new BuiltInRegistry(), "");

  private static final int CHUNK_ROWS = 8192;

  private final Partition store;
  private final Keys keys;

  public StoredRun(Partition store, String run) {
    this.store = store;
    this.keys = new Keys(run);
  }

  /** The state of every run in a partition, by name. */
  public static List<RunState> all(Partition store) {
    List<RunState> states = new ArrayList<>();
    store.scan(Keys.STATES, (key, value) -> states.add(decode(value)));
    return states;
  }

  private static RunState decode(byte[] value) {
    return SourceStates.upgraded(STATES.decode(value));
  }

  private static byte[] required(byte @Nullable [] value) {
    if (value == null) {
      throw new UnavailableException("the run is being restored");
    }
    return value;
  }

  @Override
  public Optional<RunState> state() {
    return Optional.ofNullable(store.get(keys.state())).map(StoredRun::decode);
  }

  @Override
  public Definitions definitions(int page) {
    return DEFINITIONS.decode(required(store.get(keys.definitions(page))));
  }

  @Override
  public List<Page> pages(Fact fact) {
    return pages(fact, Scope.EARLIEST);
  }

  @Override
  public List<Page> pages(Fact fact, long from) {
    return Shelves.read(store, keys, fact.ordinal(), fact.startColumn() < 0 ? Scope.EARLIEST : from)
        .stream()
        .map(page -> page.map(fact::widen))
        .toList();
  }

  @Override
  public List<Page> pages(Measure measure) {
    return state()
        .map(state -> Shelves.read(store, keys, measure, state))
        .orElseGet(() -> Shelves.read(store, keys, measure.shelf(), Scope.EARLIEST));
  }

  @Override
  public Horizon horizon() {
    Trimmed trimmed = trimmed();
    return new Horizon(trimmed.detailFrom(), trimmed.settledUntil());
  }

  public Trimmed trimmed() {
    return Trimmed.decode(store.get(keys.trimmed()));
  }

  /** Shows the last time and the bytes of each sealed page of detail. */
  public void forEachDetailPage(BiConsumer<Long, Long> visitor) {
    for (Fact fact : Horizon.DETAIL) {
      Shelves.sealed(store, keys, fact.ordinal())
          .forEach(each -> visitor.accept(each.page().last(), each.bytes()));
    }
  }

  @Override
  public boolean keeps(Measure measure) {
    return KeptMeasures.decode(store.get(keys.measures())).get(measure.shelf());
  }

  @Override
  public void provisional(Fact fact, RunState state, Consumer<Rows> visitor) {
    switch (fact) {
      case CALLS -> carried(Carried.OPEN_CALLS, rows -> visitor.accept(fact.widen(rows)));
      case AWAITS -> carried(Carried.OPEN_AWAITS, visitor);
      case READINGS -> carried(Carried.OPEN_READINGS, visitor);
      case UNMATCHED -> {
        // A scan of an overflow that has been emptied would crawl over its deleted keys.
        if (state.getSpilledSends() + state.getSpilledReceives() > 0) {
          overflow(ends -> visitor.accept(Pairing.alone(ends)));
        }
        carried(
            Carried.WAITING_ENDS, ends -> visitor.accept(Pairing.alone(Layout.ENDS.widen(ends))));
      }
      default -> {}
    }
  }

  void carried(Carried what, Consumer<Rows> visitor) {
    store.scan(
        keys.carried(what),
        (key, value) -> {
          visitor.accept(Packing.unpack(value, 0));
          return true;
        });
  }

  private void overflow(Consumer<Rows> visitor) {
    Rows chunk = new Rows(Layout.End.WIDTH);
    store.scan(
        keys.overflow(),
        (key, page) -> {
          chunk.addAll(StoredOverflow.ends(page));
          if (chunk.size() >= CHUNK_ROWS) {
            visitor.accept(chunk);
            chunk.clear();
          }
          return true;
        });
    visitor.accept(chunk);
  }
}
