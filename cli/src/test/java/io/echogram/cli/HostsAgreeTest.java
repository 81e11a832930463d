package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.corpus;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.load.FileBatchSink;
import io.echogram.processor.file.FileHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class HostsAgreeTest {
  @TestFactory
  Stream<DynamicTest> everyTraceOfTheCorpusGivesEqualTablesInBothHosts() throws IOException {
    List<Path> traces;
    try (Stream<Path> files = Files.walk(corpus(""), 2)) {
      traces = files.filter(HostsAgreeTest::isTrace).sorted().toList();
    }
    assertThat(traces).hasSizeGreaterThan(35);
    return traces.stream()
        .map(trace -> DynamicTest.dynamicTest("" + trace.getFileName(), () -> compare(trace)));
  }

  private static boolean isTrace(Path path) {
    return path.toString().matches(".*\\.(trace|prv\\.gz)")
        || (Files.isDirectory(path) && path.toString().matches(".*/otf2?/[^/.]+"));
  }

  private static void compare(Path trace) {
    try (FileHost host = new FileHost();
        Replay topology = new TopologyReplay()) {
      Replay.trace(trace).read("run", new FileBatchSink(host));
      RunView run = host.runs().open("run");
      RunView expected = topology.load("run", Replay.trace(trace));

      assertThat(Summary.of(run)).isEqualTo(Summary.of(expected));
      Replay.allTables(expected)
          .forEach((table, rows) -> assertThat(Replay.csv(run, table)).as(table).isEqualTo(rows));
    }
  }
}
