package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.echogram.analysis.run.NoSuchRunException;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.processor.store.Partition;
import io.echogram.processor.store.Runs;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.server.Tables;
import io.echogram.server.export.Format;
import io.echogram.server.runs.Overviews;
import io.echogram.server.runs.Sweep;
import io.echogram.server.table.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is read of a run while it is deleted is whole, or is refused. */
class DeletionTest {
  private static final List<List<EventBatch>> FIRST = stretches("mixed.trace");
  private static final List<List<EventBatch>> SECOND = stretches("late_sender.trace");

  private static final EventBatch DELETION = deletion();

  private final Replay replay = new Replay();
  private final Runs runs = replay.runs();

  @BeforeEach
  void load() {
    load(FIRST);
  }

  @AfterEach
  void close() {
    replay.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aRunThatOnePartitionHasRemovedIsGoneButCanStillBeDeleted(int partition) {
    delete(partition);

    assertThatThrownBy(() -> runs.open("run")).isInstanceOf(NoSuchRunException.class);
    assertThat(runs.all()).isEmpty();
    runs.delete("run", () -> delete(1 - partition));
    assertThatThrownBy(() -> runs.delete("run", () -> {})).isInstanceOf(NoSuchRunException.class);
  }

  @Test
  void aNewRunInOnePartitionIsNotJoinedToTheOldInAnother() {
    runs.delete(
        "run",
        () -> {
          delete(0);
          send(0, SECOND.get(0).get(0));
          assertThatThrownBy(() -> runs.open("run")).isInstanceOf(NoSuchRunException.class);
          delete(1);
          send(1, SECOND.get(0).get(1));
        });
    assertThat(runs.open("run").state().getSource()).contains("late_sender");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aViewThatWasOpenedBeforeGivesNothingElse(boolean madeAgain) {
    Map<String, Object> whole = new LinkedHashMap<>();
    Map<String, RunView> views = new LinkedHashMap<>();
    readers()
        .forEach(
            (name, reader) -> {
              whole.put(name, reader.apply(runs.open("run")));
              // A view of its own has nothing cached.
              views.put(name, new Runs(runs::partitions).open("run"));
            });

    replace(madeAgain);

    List<String> refused = new ArrayList<>();
    readers()
        .forEach(
            (name, reader) -> {
              try {
                assertThat(reader.apply(views.get(name))).as(name).isEqualTo(whole.get(name));
              } catch (NoSuchRunException e) {
                refused.add(name);
              }
            });
    assertThat(refused).contains("messages", "links", "findings", "perfetto", "sweep");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDeletionBeforeAnyOneReadOfAQueryRefusesIt(boolean madeAgain) {
    AtomicInteger reads = new AtomicInteger();
    Function<Runs, String> query = from -> Replay.csv(from.open("run"), "messages");
    String whole = query.apply(interrupted(reads::incrementAndGet));

    // A query whose first read comes after the deletion is simply one of the new run.
    for (int before = 1; before < reads.get(); before++) {
      AtomicInteger left = new AtomicInteger(before);
      Runs racing =
          interrupted(
              () -> {
                if (left.getAndDecrement() == 0) {
                  replace(madeAgain);
                }
              });
      assertThatThrownBy(() -> query.apply(racing), "after %d reads", before)
          .isInstanceOf(NoSuchRunException.class);
      replace(false);
      load(FIRST);
    }
    assertThat(query.apply(runs)).isEqualTo(whole);
  }

  @Test
  void aSummaryDoesNotGetTheFindingsOfTheNextRunOfItsName() {
    Overviews overviews = new Overviews(runs);
    RunView old = runs.open("run");
    overviews.summary(old);

    replace(true);

    assertThatThrownBy(() -> overviews.of(old, Duration.ofMinutes(1)))
        .isInstanceOf(NoSuchRunException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aListLeavesOutARunThatIsDeletedWhileItIsMade(boolean madeAgain) {
    Tap.stretches(Replay.trace(sample("late_sender.trace")), "other", 2, 8192)
        .forEach(replay::send);
    replay.ended("other");
    Overviews overviews = new Overviews(runs);
    List<RunView> both = overviews.runs(Map.of());
    assertThat(both).hasSize(2);

    replace(madeAgain);

    assertThat(overviews.of(both, Duration.ofMinutes(1)))
        .extracting(overview -> overview.summary().run())
        .containsExactly("other");
    assertThat(overviews.verdicts(both, Duration.ofMinutes(1))).containsOnlyKeys("other");
  }

  private static Map<String, Function<RunView, Object>> readers() {
    Map<String, Function<RunView, Object>> readers = new LinkedHashMap<>();
    Tables.ALL.forEach(table -> readers.put(table.name(), run -> Replay.csv(run, table.name())));
    readers.put("summary", Summary::of);
    readers.put(
        "perfetto",
        run -> {
          ByteArrayOutputStream out = new ByteArrayOutputStream();
          try {
            Format.named("perfetto").write(run, out);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return out.toByteArray();
        });
    readers.put(
        "sweep",
        run -> {
          List<Row> rows = new ArrayList<>();
          new Sweep(List.of(run), "size", Map.of()).write(Row.writer(Sweep.COLUMNS, rows::add));
          return rows;
        });
    return readers;
  }

  /** The same runs, with something done before each read of a store. */
  private Runs interrupted(Runnable meanwhile) {
    List<Partition> stores = new ArrayList<>();
    for (Partition store : runs.partitions()) {
      stores.add(
          new Partition() {
            @Override
            public byte[] get(byte[] key) {
              meanwhile.run();
              return store.get(key);
            }

            @Override
            public void scan(byte[] prefix, BiPredicate<byte[], byte[]> visitor) {
              meanwhile.run();
              store.scan(prefix, visitor);
            }
          });
    }
    return new Runs(() -> stores);
  }

  private void replace(boolean madeAgain) {
    delete(0);
    delete(1);
    if (madeAgain) {
      // Runs are told apart by their first millisecond, and without Kafka all this can fit in one.
      LockSupport.parkNanos(2_000_000);
      load(SECOND);
    }
  }

  private void load(List<List<EventBatch>> stretches) {
    stretches.forEach(replay::send);
    replay.ended("run");
  }

  private void delete(int partition) {
    send(partition, DELETION);
  }

  private void send(int partition, EventBatch batch) {
    replay.pipe(partition, Replay.CLUSTER.codec(EventBatch::new, "").encode(batch));
  }

  private static EventBatch deletion() {
    EventBatch order = stretches("late_sender.trace").get(0).get(0);
    order.setAction(Action.DELETE);
    return order;
  }

  private static List<List<EventBatch>> stretches(String trace) {
    List<List<EventBatch>> stretches = Tap.stretches(Replay.trace(sample(trace)), "run", 2, 8192);
    stretches.get(0).forEach(batch -> batch.setLabels(Map.of("size", "1")));
    return stretches;
  }
}
