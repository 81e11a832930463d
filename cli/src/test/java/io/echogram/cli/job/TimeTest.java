package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.server.table.Row;
import io.echogram.testsupport.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads, files and polling ranks in real jobs, against the programs' own clocks and counts. */
class TimeTest {
  private static final Mpi MPI = Mpi.OPEN_MPI_4;
  private static final String SOURCE = "categories.c";
  private static final Map<String, String> PROGRAMS = new HashMap<>();

  @TempDir static Path folder;

  private final Replay replay = new Replay();
  private final Map<String, Double> worked = new HashMap<>();

  @AfterEach
  void close() {
    replay.close();
  }

  private RunView run(String compiler, String what) throws Exception {
    if (!PROGRAMS.containsKey(compiler)) {
      Path program = folder.resolve(compiler);
      Fixtures.run(
          folder,
          "env",
          "OMPI_CC=" + Fixtures.requireTool(compiler),
          MPI.tool("mpicc"),
          "-gdwarf-4",
          "-O1",
          "-fopenmp",
          "-o",
          program.toString(),
          Jobs.source(SOURCE).toString());
      PROGRAMS.put(compiler, program.toString());
    }
    Jobs.Ended ended = Jobs.record(folder, MPI.run(2, PROGRAMS.get(compiler), what));
    ended
        .out()
        .lines()
        .map(line -> line.split(" "))
        .forEach(told -> worked.put(told[0], Double.valueOf(told[1])));
    return replay.load(ended.trace());
  }

  private static Stream<Finding> found(RunView run, FindingKind kind) {
    return Findings.of(run).stream().filter(finding -> finding.kind() == kind);
  }

  @ParameterizedTest
  @CsvSource({
    "gcc, uneven, at the end of the parallel region",
    "gcc, serial, the largest part is assemble",
    "gcc, critical, in !$omp critical",
    "gcc, tasks,",
    "gcc, turns, in turns",
    "clang, uneven, at the end of the parallel region",
    "clang, serial, the largest part is assemble",
    "clang, critical, in !$omp critical",
    "clang, tasks,"
  })
  void threadsWorkAsLongAsTheirOwnClocksSay(String compiler, String what, String place)
      throws Exception {
    RunView run = run(compiler, what);
    for (String rank : List.of("rank-0", "rank-1")) {
      List<Row> threads = Replay.rows(run, "threads", "rank=" + rank);
      // A thread that starts late may take over the lane of one that has ended.
      assertThat(threads).hasSizeBetween(what.equals("turns") ? 2 : 4, 4);
      assertThat(threads.stream().mapToDouble(row -> row.number("useful_s")).sum())
          .isCloseTo(worked.get(rank), within(0.25));
    }
    if (place != null) {
      assertThat(found(run, FindingKind.THREAD_IMBALANCE))
          .singleElement()
          .extracting(Finding::message)
          .asString()
          .contains(place);
    }
    if (what.equals("uneven")) {
      assertThat(found(run, FindingKind.THREAD_IMBALANCE).map(Finding::source))
          .singleElement()
          .asString()
          .endsWith(Jobs.line(SOURCE, "// uneven"));
      assertThat(Replay.rows(run, "causes").get(0).text("function")).isEqualTo("work");
      assertThat(Replay.rows(run, "critical_path").get(0).text("function")).isIn("work", "usleep");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sleeps", "spins", "overlaps"})
  void onlyRealWorkBetweenPollsIsComputing(String what) throws Exception {
    RunView run = run("gcc", what);
    Row poller = Replay.rows(run, "balance", "rank=rank-1").get(0);
    // A spinning rank that loses its processor between two polls cannot be told from one at work.
    double starved = what.equals("spins") ? poller.number("starved_s") : 0;
    assertThat(poller.number("compute_s"))
        .isBetween(0.95 * worked.get("rank-1"), worked.get("rank-1") + starved + 0.1);
    if (what.equals("sleeps")) {
      assertThat(poller.number("wait_s"))
          .isGreaterThan(worked.get("rank-0") - worked.get("rank-1") - 0.15);
      assertThat(found(run, FindingKind.POLLING)).isEmpty();
    }
  }

  @Test
  void eachByteOfAFileCountsOnce() throws Exception {
    RunView run = run("gcc", "files");
    Map<String, Long> written = new HashMap<>();
    Map<String, Long> read = new HashMap<>();
    for (Row row : Replay.rows(run, "files")) {
      written.merge(
          Path.of(row.text("file")).getFileName().toString(),
          row.integer("written_bytes"),
          Long::sum);
      read.merge(
          Path.of(row.text("file")).getFileName().toString(), row.integer("read_bytes"), Long::sum);
    }
    for (String file : List.of("tiny.dat", "text.dat", "shared.dat")) {
      assertThat(written.get(file)).as(file).isEqualTo(Files.size(folder.resolve(file)));
    }
    assertThat(read.get("text.dat")).isEqualTo(2 * Files.size(folder.resolve("text.dat")));
    assertThat(folder.resolve("signal.dat")).hasContent("x");
    assertThat(found(run, FindingKind.IO_BOUND))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.evidence())
                  .contains("on tiny.dat", "10 B each", "rank-0 writes 100%");
              assertThat(finding.source()).endsWith(Jobs.line(SOURCE, "// tiny"));
            });
  }
}
