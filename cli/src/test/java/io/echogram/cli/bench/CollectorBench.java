package io.echogram.cli.bench;

import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Utils;

/** What the collector costs a real MPI job, and how soon the job shows. */
final class CollectorBench {
  private static final String MPIRUN =
      "mpirun.openmpi --allow-run-as-root --oversubscribe --mca btl self,vader --mca pml ob1 -np ";
  private static final String RECORD = Echogram.LAUNCHER + " record --out job/run -- ";
  private static final int MESSAGES = 100;

  private CollectorBench() {}

  static void measure(int rounds) throws IOException, InterruptedException {
    String calls = MPIRUN + "1 %s./calls";
    List<Double> call =
        inTurn(
            rounds,
            "(\\S+) ns",
            calls.formatted(""),
            RECORD + calls.formatted(""),
            calls.formatted("eztrace -t openmpi -o job "));
    double added = call.get(1) - call.get(0);
    double peer = call.get(2) - call.get(0);
    Benchmark.report(
        "what recording adds to a call",
        "%.0f ns against %.0f ns for EZTrace: **%.2f times**",
        added,
        peer,
        added / peer);

    String lammps =
        MPIRUN + "2 lmp -log none -var steps 500 -in " + Fixtures.ROOT.resolve("bench/melt.lammps");
    List<Double> loop =
        inTurn(
            3 * rounds,
            "Loop time of (\\S+)",
            lammps,
            RECORD + lammps,
            RECORD.replace(" record ", " record --check ") + lammps);
    Benchmark.report(
        "LAMMPS under `record`",
        "%.2f s against %.2f s: **%+.1f%%**",
        loop.get(1),
        loop.get(0),
        100 * (loop.get(1) / loop.get(0) - 1));

    Benchmark.report(
        "the same with `--check`",
        "%.2f s: **%.2f times**",
        loop.get(2),
        loop.get(2) / loop.get(0));
    try (BenchServer server = new BenchServer()) {
      delay(server);
    }
  }

  /** The median of the figure that each command prints about itself. */
  private static List<Double> inTurn(int rounds, String figure, String... commands)
      throws IOException, InterruptedException {
    Map<String, List<Double>> figures = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (String command : commands) {
        Utils.delete(Files.createDirectories(Path.of("job")).toFile());
        Files.createDirectory(Path.of("job"));
        String printed = Fixtures.run(Path.of("."), command.split(" "));
        figures
            .computeIfAbsent(command, first -> new ArrayList<>())
            .add(
                Double.valueOf(
                    Pattern.compile(figure)
                        .matcher(printed)
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group(1)));
      }
    }
    return figures.values().stream().map(all -> Timing.percentile(all, 50)).toList();
  }

  /** The job sends a message for each line of its input. The first one waits for the start. */
  private static void delay(BenchServer server) throws IOException, InterruptedException {
    Utils.delete(Path.of("echogram-data").toFile());
    List<Double> delays = new ArrayList<>();
    Random pauses = new Random(1);
    String command =
        "watch --run job --bootstrap-servers "
            + server.kafka
            + " -- "
            + MPIRUN
            + "2 --mca mpi_yield_when_idle 1 ./calls prompted";
    try (Echogram watch = Echogram.start(Path.of("."), (Object[]) command.split(" "));
        OutputStream input = watch.process().getOutputStream()) {
      Echogram.await("the run", () -> server.api.send("GET", Api.run("job")).statusCode() == 200);
      for (int message = 1; message <= MESSAGES + 1; message++) {
        Thread.sleep(pauses.nextInt(100));
        input.write('\n');
        input.flush();
        delays.add(server.millisUntil("job", message));
      }
    }
    Benchmark.report(
        "from a job's message to HTTP",
        "95th percentile **%.0f ms**, of %d",
        Timing.percentile(delays.subList(1, delays.size()), 95),
        MESSAGES);
  }
}
