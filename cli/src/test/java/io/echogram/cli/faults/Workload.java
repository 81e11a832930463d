package io.echogram.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.Replay;
import io.echogram.server.Json;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * A seeded SMPI trace of ten seconds, with what an undisturbed run makes of it.
 *
 * @param tables every table as CSV, by name
 */
record Workload(Path trace, long messages, String summary, Map<String, String> tables) {
  private static final int RANKS = 16;
  private static final long NANOS = 10_000_000_000L;

  static Workload make(Path folder, long seed, int steps) throws IOException {
    Workload made = of(write(folder.resolve("shifts-" + seed + ".trace"), seed, steps));
    assertThat(made.messages).isEqualTo((long) steps * RANKS);
    return made;
  }

  /** Of any trace that is complete. */
  static Workload of(Path trace) throws IOException {
    try (Replay replay = new Replay()) {
      RunView run = replay.load(trace);
      Summary summary = Summary.of(run);
      assertThat(summary.status()).as("%s", summary).isEqualTo(Summary.COMPLETE);
      return new Workload(
          trace,
          summary.messages(),
          withoutName(Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(summary))),
          Replay.allTables(run));
    }
  }

  /** In each step every rank sends to the one that is some places on. */
  static Path write(Path trace, long seed, int steps) throws IOException {
    Random random = new Random(seed);
    List<String> sample = Files.readAllLines(Fixtures.sample("late_sender.trace"));
    try (Writer out = Files.newBufferedWriter(trace)) {
      out.write(sample.get(0) + "\n");
      for (String line : sample) {
        out.write(line.startsWith("%") ? line + "\n" : "");
      }
      out.write("0 1 0 MPI\n2 2 1 MPI_STATE\n4 3 0 1 1 MPI_LINK\n");
      out.write("5 7 2 PMPI_Recv \"1 0 0\"\n5 9 2 PMPI_Send \"0 0 1\"\n");
      for (int rank = 1; rank <= RANKS; rank++) {
        out.write("6 0.0 r" + rank + " 1 0 \"rank-" + (rank - 1) + "\"\n");
      }
      for (int step = 0; step < steps; step++) {
        writeStep(out, random, step, NANOS / steps);
      }
      for (int rank = 1; rank <= RANKS; rank++) {
        out.write("7 " + seconds(NANOS) + " 1 r" + rank + "\n");
      }
    }
    return trace;
  }

  /** Waits for a run's end, and compares all that the server says of it. */
  void assertWhole(Instance server, String run) {
    assertThat(withoutName(server.awaitEnd(run))).isEqualTo(summary);
    assertTables(server, run);
  }

  /** The same without the summary, which tells how the run was fed. */
  void assertTables(Instance server, String run) {
    assertThat(server.awaitEnd(run).path("status").asText()).isEqualTo(Summary.COMPLETE);
    tables.forEach(
        (name, csv) ->
            assertThat(server.table(run, name).equals(csv))
                .as("whether %s of %s is that of an undisturbed run", name, run)
                .isTrue());
  }

  private static void writeStep(Writer out, Random random, int step, long length)
      throws IOException {
    int shift = 1 + random.nextInt(RANKS - 1);
    int gap = (int) (length / (2 * RANKS));
    long time = step * length;
    for (int from = 1; from <= RANKS; from++) {
      time += 1 + random.nextInt(gap);
      String at = seconds(time);
      int bytes = 8 * (1 + random.nextInt(64));
      out.write("12 " + at + " 2 r" + from + " 9 " + bytes + "\n");
      out.write("15 " + at + " 3 0 PTP r" + from + " " + key(from, shift, step) + " " + bytes);
      out.write("\n13 " + at + " 2 r" + from + "\n12 " + at + " 2 r" + from + " 7 512\n");
    }
    for (int from = 1; from <= RANKS; from++) {
      time += 1 + random.nextInt(gap);
      String to = "r" + receiver(from, shift);
      out.write("16 " + seconds(time) + " 3 0 PTP " + to + " " + key(from, shift, step) + "\n");
      out.write("13 " + seconds(time) + " 2 " + to + "\n");
    }
  }

  private static int receiver(int from, int shift) {
    return (from - 1 + shift) % RANKS + 1;
  }

  private static String key(int from, int shift, int step) {
    return from + "_" + receiver(from, shift) + "_6_" + (step * RANKS + from);
  }

  private static String seconds(long nanos) {
    return nanos + "e-9";
  }

  private static String withoutName(JsonNode summary) {
    return ((ObjectNode) summary)
        .without(
            List.of(
                "run",
                "created",
                "labels",
                "errors",
                "warnings",
                "first_error",
                "incident",
                "has_platform"))
        .toString();
  }
}
