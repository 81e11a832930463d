package io.echogram.cli.diagnosis;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.ingest.record.Recorder;
import io.echogram.ingest.record.RunOptions;
import io.echogram.ingest.trace.Collective;
import io.echogram.ingest.trace.TracePosition;
import io.echogram.ingest.trace.TraceSink.VariableKind;
import io.echogram.schemas.Source;
import io.echogram.schemas.TraceFormats;
import io.echogram.schemas.Usage;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A made-up job of three ranks that can be looked at while it runs. Times are seconds. */
final class MadeJob {
  static final int RANKS = 3;

  private final Replay replay;
  private final String name;
  private final Recorder sink;
  private final Map<String, Integer> sites = new HashMap<>();
  private final Map<String, Integer> variables = new HashMap<>();
  private final long[] now = new long[RANKS];

  /**
   * @param step as {@code --step}
   */
  MadeJob(Replay replay, @Nullable String step) {
    this.replay = replay;
    name = "job-" + replay.runs().all().size();
    TracePosition nowhere =
        new TracePosition() {
          @Override
          public double progress() {
            return Double.NaN;
          }

          @Override
          public String position() {
            return name;
          }
        };
    RunOptions options = new RunOptions(name, name, 0, null, Map.of(), 0, 4096, Source.ONLY, step);
    sink = new Recorder(options, replay, nowhere, time -> {});
    sink.describe("format", TraceFormats.COLLECTOR);
    for (int rank = 0; rank < RANKS; rank++) {
      sink.rank(sink.container("rank-" + rank, "process", NONE, 0), rank);
      sink.runsOn(rank, "node" + rank / 2, null);
      sink.lane(rank, "main");
    }
    sink.group("world", IntStream.range(0, RANKS).toArray());
  }

  double time() {
    return Arrays.stream(now).max().orElseThrow() / 1e9;
  }

  void enter(int rank, String function) {
    sink.enter(
        rank, sites.computeIfAbsent(function, first -> sink.site(function, null)), now[rank]);
  }

  void stay(int rank, double seconds) {
    now[rank] += Math.round(seconds * 1e9);
  }

  void leave(int rank, double after) {
    stay(rank, after);
    sink.leave(rank, now[rank]);
  }

  void call(int rank, String function, double seconds) {
    enter(rank, function);
    leave(rank, seconds);
  }

  /** Each rank calls a function, for a time of its own. */
  void call(String function, IntToDoubleFunction seconds) {
    for (int rank = 0; rank < RANKS; rank++) {
      call(rank, function, seconds.applyAsDouble(rank));
    }
  }

  /** The ranks leave together, some time after the last has come. */
  void allreduce(double seconds) {
    long end = Math.round((time() + seconds) * 1e9);
    for (int rank = 0; rank < RANKS; rank++) {
      enter(rank, "MPI_Allreduce");
      sink.collective(
          new Collective(rank, rank, 0, "MPI_Allreduce", NONE, now[rank], end, 8, 8, true));
      leave(rank, (end - now[rank]) / 1e9);
    }
  }

  /** Steps in which each rank solves for a time of its own, and then all reduce. */
  void steps(int count, IntToDoubleFunction seconds) {
    for (int step = 0; step < count; step++) {
      call("solve", seconds);
      allreduce(1e-4);
    }
  }

  /** A rank tests a request ten times a second. */
  void poll(int rank, double seconds) {
    for (int test = 0; test < seconds * 10; test++) {
      call(rank, "MPI_Test", 1e-6);
      now[rank] += 99_999_000;
    }
  }

  /** One of {@link Usage}'s variables: a level, or the increase of a time. */
  void read(int rank, String variable, double value) {
    boolean level = variable.startsWith(Usage.MEMORY);
    int id =
        variables.computeIfAbsent(
            variable,
            first ->
                sink.variable(variable, "", level ? VariableKind.LEVEL : VariableKind.INCREMENT));
    sink.reading(rank, level ? NONE : rank, id, now[rank], value);
  }

  /** The run as its follower has sent it, so long after its latest event. */
  RunView live(double after) {
    sink.reached(Math.round((time() + after) * 1e9));
    sink.flush();
    return replay.runs().open(name);
  }

  RunView end() {
    call("MPI_Finalize", rank -> 1e-3);
    return kill();
  }

  RunView kill() {
    sink.finish();
    return replay.ended(name);
  }
}
