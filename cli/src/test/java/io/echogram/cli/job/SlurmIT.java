package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.cli.Echogram;
import io.echogram.server.Json;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Batch scripts of one line, under a real Slurm of two nodes. */
@Needs({"slurmctld", "slurmd", "sbatch", "munged", "mpicc.openmpi", "ip", "curl"})
class SlurmIT {
  @TempDir static Path folder;
  private static JsonNode runs;

  @BeforeAll
  static void submitJobs() throws IOException, InterruptedException {
    assumeTrue(Fixtures.mayUnshare(), "needs the right to make namespaces");
    Mpi.OPEN_MPI_4.compile(folder, "batch_ring.c");
    List<String> words =
        new ArrayList<>(List.of("--net --uts --pid --mount-proc --kill-child bash".split(" ")));
    words.addAll(
        List.of(
            Jobs.source("slurm.sh").toString(),
            "bash",
            Jobs.source("batch_jobs.sh").toString(),
            Echogram.LAUNCHER.toAbsolutePath().toString()));
    try (Echogram slurm =
        Echogram.startOf(Fixtures.requireTool("unshare"), Jobs.CACHED, folder, words.toArray())) {
      Echogram.await(
          () -> "the jobs, after: " + slurm.err() + logs(), () -> !slurm.process().isAlive());
      assertThat(slurm.awaitExit()).as("%s%s", slurm.err(), logs()).isZero();
    }
    runs = Json.MAPPER.readTree(folder.resolve("runs.json").toFile());
  }

  @Test
  void feedsAndLabelsABatchJob() throws IOException {
    JsonNode run = whole("plain", 1).get(0);
    JsonNode labels = run.get("labels");
    assertThat(run.get("ranks").asInt()).isEqualTo(4);
    assertThat(labels.get("user").asText()).isEqualTo(System.getProperty("user.name"));
    assertThat(labels.get("partition").asText()).isEqualTo("all");
    assertThat(output(run)).endsWith("status 0\n");
  }

  @Test
  void followsAJobThatIsCancelledToItsEnd() throws IOException {
    assertThat(output(whole("cancelled", 1).get(0))).contains("CANCELLED");
  }

  @Test
  void outlastsTheWarningOfTheTimeLimit() throws IOException {
    assertThat(output(whole("warned", 1).get(0))).endsWith("status 0\n");
  }

  @Test
  void makesARunOfEachTaskOfAnArray() throws IOException {
    assertThat(whole("array", 2))
        .extracting(run -> run.at("/labels/array_task_id").asText())
        .containsExactlyInAnyOrder("1", "2");
  }

  /** The runs of the jobs of a name, each with as many messages as its program has counted. */
  private static List<JsonNode> whole(String jobName, int count) throws IOException {
    List<JsonNode> found =
        runs.valueStream()
            .filter(run -> run.at("/labels/job_name").asText().equals(jobName))
            .toList();
    assertThat(found).as("%s%s", runs, logs()).hasSize(count);
    for (JsonNode run : found) {
      assertThat(run.get("status").asText()).as("%s%s", run, output(run)).isEqualTo("complete");
      assertThat(run.get("messages").asText()).isEqualTo(Files.readString(file(run, ".messages")));
    }
    return found;
  }

  private static String output(JsonNode run) throws IOException {
    return Files.readString(file(run, ".out"));
  }

  private static Path file(JsonNode run, String ending) {
    return folder.resolve(run.at("/labels/job_id").asText() + ending);
  }

  private static String logs() {
    try (Stream<Path> files = Files.walk(folder, 2)) {
      StringBuilder all = new StringBuilder();
      for (Path file : files.filter(each -> each.toString().matches(".*(\\.out|log)")).toList()) {
        all.append("\n").append(file).append(":\n").append(Files.readString(file));
      }
      return all.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
