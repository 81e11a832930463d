package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.server.Json;
import io.echogram.testsupport.Needs;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job that writes several times what --keep allows. */
@Needs("mpicc.openmpi")
class KeepIT {
  /** Enough even on a quiet machine, whose even times pack into few bytes. */
  private static final int STEPS = 150_000;

  private static final long KEEP = 1_000_000;

  @TempDir static Path folder;
  private static String program;

  @BeforeAll
  static void compile() throws IOException, InterruptedException {
    program = Mpi.OPEN_MPI_4.compile(folder, "changing_tags.c");
  }

  @Test
  void recordLeavesTheTotalsAndTheLatestDetail() throws IOException {
    try (Echogram record = Jobs.start(folder, "record --keep 1MB --out long", job(STEPS))) {
      assertThat(record.awaitExit()).as(record.err()).isZero();
      assertThat(record.err()).contains("--keep has removed its older records");
    }
    assertThat(recordBytes(folder.resolve("long"))).isLessThan(KEEP / 4);

    Echogram analyze = Echogram.run(0, folder, "analyze", "long", "--out", "results");
    JsonNode summary = Json.MAPPER.readTree(folder.resolve("results/summary.json").toFile());
    assertWhole(summary, STEPS);
    assertThat(summary.get("detail_from_s").asDouble()).isPositive();
    assertThat(analyze.err()).contains("critical_path.csv is not written: --keep has dropped");
  }

  @Test
  void aFolderThatFitsIsReadAsAnyOther() throws IOException {
    try (Echogram record = Jobs.start(folder, "record --keep 1MB --out short", job(400))) {
      assertThat(record.awaitExit()).as(record.err()).isZero();
    }
    assertThat(folder.resolve("short/segments")).isNotEmptyDirectory();

    Echogram.run(0, folder, "analyze", "short", "--out", "all");
    assertWhole(Json.MAPPER.readTree(folder.resolve("all/summary.json").toFile()), 400);
    assertThat(folder.resolve("all/causes.csv")).exists();
  }

  @Test
  void watchBoundsTheFolderAndTheStore() throws IOException {
    try (Echogram watch =
        Jobs.start(
            folder,
            "watch --keep 1MB --run night --port 0 --kafka-port 0 --data-dir data",
            job(STEPS))) {
      Api api = watch.awaitApi();
      watch.awaitOutput("Still serving");
      Echogram.await("a drop", () -> api.json(Api.run("night")).get("detail_from_s").isNumber());
      assertWhole(api.json(Api.run("night")), STEPS);
      assertThat(recordBytes(folder.resolve("data/traces/night"))).isLessThan(KEEP / 4);

      HttpResponse<String> messages = api.send("GET", Api.run("night") + "/messages");
      assertThat(messages.statusCode()).isEqualTo(400);
      assertThat(messages.body()).contains("--keep has dropped");
    }
    assertThat(Echogram.run(2, folder, "analyze", "data/traces/night").err())
        .contains("--keep has removed");
  }

  private static List<String> job(int steps) {
    return Mpi.OPEN_MPI_4.run(1, program, Integer.toString(steps));
  }

  private static void assertWhole(JsonNode summary, int steps) {
    assertThat(summary.get("status").asText()).as("%s", summary).isEqualTo("complete");
    assertThat(summary.get("messages").asLong()).isEqualTo(steps);
    assertThat(summary.get("bytes").asLong()).isEqualTo(8L * steps);
  }

  private static long recordBytes(Path trace) throws IOException {
    try (Stream<Path> files = Files.walk(trace)) {
      return files
          .filter(file -> file.toString().matches(".*\\.(events|usage|rounds)[.\\d]*"))
          .mapToLong(file -> file.toFile().length())
          .sum();
    }
  }
}
