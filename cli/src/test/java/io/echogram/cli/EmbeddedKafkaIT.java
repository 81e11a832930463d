package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.corpus;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedKafkaIT extends KafkaContract {
  private static final String ANSWER = ".links.csv";

  @Override
  Api api() {
    return SharedServer.get().api();
  }

  @Override
  String bootstrapServers() {
    return SharedServer.get().kafka();
  }

  @TestFactory
  Stream<DynamicTest> everyTraceOfTheCorpusGivesItsKnownLinksOverHttp() throws IOException {
    List<Path> answers;
    try (Stream<Path> files = Files.walk(corpus(""), 2)) {
      answers = files.filter(file -> file.toString().endsWith(ANSWER)).sorted().toList();
    }
    assertThat(answers).isNotEmpty();
    return Stream.concat(
        answers.stream().map(answer -> gives(traceOf(answer), answer)),
        Stream.of("basic", "grouped", "resource")
            .map(form -> corpus("smpi/nonblocking_" + form + ".trace"))
            .map(trace -> gives(trace, corpus("smpi/nonblocking" + ANSWER))));
  }

  @Test
  void aSweepOfParaverTracesGivesTheirPublishedSpeedUps(@TempDir Path out) throws IOException {
    String[] published =
        Files.readAllLines(corpus("paraver/modelfactors.csv")).stream()
            .filter(line -> line.startsWith("Speedup;"))
            .findFirst()
            .orElseThrow()
            .split(";", -1);
    for (int ranks : new int[] {1, 2, 4}) {
      Path trace = corpus("paraver/epoch_" + ranks + "proc.prv.gz");
      SharedServer.get().load("epoch-" + ranks, trace, "--label=epoch_ranks=" + ranks);
    }
    Echogram.run(0, out, "sweep", "--by=epoch_ranks", "--out=.", "--server=" + api().url());
    List<Map<String, String>> rows = Csv.read(out.resolve("sweep.csv"));
    for (int row = 0; row < 3; row++) {
      assertThat(Double.parseDouble(rows.get(row).get("speedup")))
          .isCloseTo(Double.parseDouble(published[row + 1]), within(1e-5));
    }
  }

  private static Path traceOf(Path answer) {
    String name = answer.toString().replace(ANSWER, "");
    return Stream.of("", ".trace", ".prv.gz")
        .map(suffix -> Path.of(name + suffix))
        .filter(Files::exists)
        .findFirst()
        .orElseThrow();
  }

  private DynamicTest gives(Path trace, Path answer) {
    String run = "corpus " + trace.getFileName();
    return DynamicTest.dynamicTest(
        run,
        () -> {
          SharedServer.get().load(run, trace);
          String links = api().text(Api.run(run) + "/links?format=csv");
          // The answers leave out a link that has only unmatched sends.
          KnownLinks.assertSame(links.replaceAll("(?m)^[^,]*,[^,]*,0,.*\\n", ""), answer);
        });
  }
}
