package io.echogram.cli.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.Feed;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.Replay;
import io.echogram.cli.Tap;
import io.echogram.cli.TopologyReplay;
import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.archive.Part;
import io.echogram.schemas.Source;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.wire.AvroCodec;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A run of many sources has the results of one, in whatever order their batches come. */
class SourcesTest {
  private static final String RUN = "run";
  private static final AvroCodec<EventBatch> BATCHES = Replay.CLUSTER.codec(EventBatch::new, "");
  private static final String CASES = "../cli/src/test/resources/io/echogram/cli/diagnosis/cases/";

  private record Delivery(int partition, EventBatch batch) {}

  @TempDir Path folder;

  static Stream<Arguments> archives() {
    return Stream.of(
            "otf/ring",
            "otf2/halo",
            CASES + "call_paths",
            CASES + "eztrace2_nonblocking",
            CASES + "eztrace2_mismatch")
        .flatMap(
            name ->
                IntStream.range(0, 3).mapToObj(seed -> Arguments.of(name, name.length() + seed)));
  }

  @ParameterizedTest
  @MethodSource("archives")
  void thePartsOfAnArchiveGiveTheTablesOfTheWhole(String name, int seed) {
    Random random = new Random(seed * 7919L);
    int parts = 2 + random.nextInt(4);
    Path archive = Fixtures.sample(name);
    assertSameAs(
        archive,
        IntStream.rangeClosed(1, parts)
            .mapToObj(
                part -> Trace.named(archive.toString(), new TraceOptions(), new Part(part, parts)))
            .toList(),
        random,
        run -> {});
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10})
  void ranksDealtToSourcesAtRandomGiveTheTablesOfOneFile(int seed) throws IOException {
    Random random = new Random(seed * 7919L);
    MadeEvents made = MadeEvents.random(random, 4 + random.nextInt(6), 40);
    Path whole = made.write(folder.resolve("events.jsonl"), rank -> true, random);
    assertSameAs(
        whole,
        dealt(made, 2 + random.nextInt(3), random),
        random,
        run -> {
          assertThat(List.of(Summary.of(run).messages(), Summary.of(run).bytes()))
              .containsExactly(made.messages(), made.bytes());
          assertThat(Replay.rows(run, "waits").stream().mapToLong(row -> row.nanos("wait_s")).sum())
              .isEqualTo(made.waitedNs());
        });
  }

  @Test
  void whileASourceIsBehindRanksAreComparedOnlyAsFarAsItHasCome() throws IOException {
    Random random = new Random(1);
    List<Trace> sources = dealt(MadeEvents.random(random, 6, 400), 2, random);
    try (Replay replay = new Replay();
        Replay whole = new Replay()) {
      List<List<EventBatch>> ahead = Tap.stretches(sources.get(0), RUN, 2, 100);
      List<List<EventBatch>> behind = Tap.stretches(sources.get(1), RUN, 2, 100);
      Stream.concat(ahead.stream(), behind.stream()).forEach(whole::send);
      ahead.subList(0, ahead.size() - 1).forEach(replay::send);
      assertThat(Findings.of(replay.runs().open(RUN)))
          .extracting(each -> each.kind().label())
          .containsExactly("waiting_for_sources");

      behind.subList(0, behind.size() / 3).forEach(replay::send);
      RunView run = replay.runs().open(RUN);
      Summary summary = Summary.of(run);
      assertThat(summary.sources())
          .extracting(Feed::sourceId, Feed::status)
          .containsExactly(tuple("s0", "running"), tuple("s1", "lagging"));
      assertThat(summary.reachedS()).isBetween(summary.endS() / 5, summary.endS() / 2);
      assertThat(Findings.of(run))
          .extracting(each -> each.kind().label())
          .contains("catching_up")
          .allMatch(kind -> kind.matches("catching_up|late_sender"));
      assertThat(Replay.lines(run, "balance", "rank", "compute_s"))
          .containsExactlyInAnyOrderElementsOf(
              Replay.lines(
                  whole.runs().open(RUN),
                  "balance?to=" + run.settled(Query.ALL).to() + "ns",
                  "rank",
                  "compute_s"));
    }
  }

  private List<Trace> dealt(MadeEvents made, int count, Random random) throws IOException {
    List<Integer> owners =
        new ArrayList<>(
            IntStream.range(0, made.byRank().size()).mapToObj(rank -> rank % count).toList());
    Collections.shuffle(owners, random);
    List<Trace> sources = new ArrayList<>();
    for (int source = 0; source < count; source++) {
      int own = source;
      Path file =
          made.write(
              folder.resolve("s" + source).resolve("events.jsonl"),
              rank -> owners.get(rank) == own,
              random);
      sources.add(Replay.trace(file).asSource(new Source("s" + source, count)));
    }
    return sources;
  }

  /** Kafka keeps the order of one source on one partition, and no other. */
  private static void assertSameAs(
      Path whole, List<Trace> sources, Random random, Consumer<RunView> more) {
    int partitions = 1 + random.nextInt(4);
    List<List<Delivery>> queues = new ArrayList<>();
    for (Trace source : sources) {
      List<List<EventBatch>> stretches =
          Tap.stretches(source, RUN, partitions, 10 + random.nextInt(200));
      IntStream.range(0, partitions)
          .forEach(
              at ->
                  queues.add(
                      stretches.stream()
                          .map(stretch -> new Delivery(at, stretch.get(at)))
                          .toList()));
    }
    try (Replay one = new Replay();
        TopologyReplay many = new TopologyReplay(partitions, 0, 2 + random.nextInt(200))) {
      for (Delivery next : MadeEvents.mixed(queues, random)) {
        many.pipe(next.partition, BATCHES.encode(next.batch));
        if (random.nextInt(20) == 0) {
          many.tick();
        }
      }
      RunView run = many.ended(RUN);
      RunView expected = one.load(RUN, Replay.trace(whole));
      Replay.allTables(expected)
          .forEach((table, rows) -> assertThat(Replay.csv(run, table)).as(table).isEqualTo(rows));
      assertThat(Summary.of(run))
          .usingRecursiveComparison()
          .ignoringFields(
              "sources", "expectedSources", "anomalies.firstPosition", "anomalies.detail")
          .isEqualTo(Summary.of(expected));
      more.accept(run);
    }
  }
}
