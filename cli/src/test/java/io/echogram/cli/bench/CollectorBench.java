package io.echogram.cli.bench;

import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
    Rounds<Double> call =
        inTurn(
            3 * rounds,
            "(\\S+) ns",
            calls.formatted(""),
            RECORD + calls.formatted(""),
            calls.formatted("eztrace -t openmpi -o job "));
    double bare = call.median(0, each -> each);
    double added = call.median(1, each -> each) - bare;
    double peer = call.median(2, each -> each) - bare;
    Benchmark.report(
        "what recording adds to a call",
        "%.0f ns against %.0f ns for EZTrace: **%.2f times**",
        added,
        peer,
        added / peer);

    String lammps =
        MPIRUN + "2 lmp -log none -var steps 500 -in " + Fixtures.ROOT.resolve("bench/melt.lammps");
    Rounds<Double> loop =
        inTurn(
            9 * rounds,
            "Loop time of (\\S+)",
            lammps,
            RECORD + lammps,
            RECORD.replace(" record ", " record --check ") + lammps);
    Benchmark.report(
        "LAMMPS under `record`",
        "%.2f s against %.2f s: %s",
        loop.median(1, each -> each),
        loop.median(0, each -> each),
        loop.ratio(1, 0, each -> each));

    Benchmark.report(
        "the same with `--check`",
        "%.2f s: %s",
        loop.median(2, each -> each),
        loop.ratio(2, 0, each -> each));
    try (BenchServer server = new BenchServer()) {
      delay(server);
    }
  }

  /** The figure that each command prints about itself. */
  private static Rounds<Double> inTurn(int rounds, String figure, String... commands)
      throws IOException, InterruptedException {
    return new Rounds<>(
        rounds,
        Stream.of(commands)
            .<Rounds.Trial<Double>>map(
                command ->
                    round -> {
                      Utils.delete(Files.createDirectories(Path.of("job")).toFile());
                      Files.createDirectory(Path.of("job"));
                      String printed = Fixtures.run(Path.of("."), command.split(" "));
                      return Double.valueOf(
                          Pattern.compile(figure)
                              .matcher(printed)
                              .results()
                              .findFirst()
                              .orElseThrow()
                              .group(1));
                    })
            .toList());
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
