package io.echogram.cli.live;

import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.job.JobCommand;
import io.echogram.ingest.preload.Child;
import io.echogram.ingest.publish.Publisher;
import io.echogram.ingest.simgrid.live.LiveCommand;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.RunNames;
import io.echogram.schemas.wire.Cluster;
import io.echogram.server.report.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * One simulation or job on its way into a run. All it says goes to standard error, in whole lines.
 */
public final class Watch {
  private final String run;
  private final Watched watched;
  private final Map<String, String> labels;
  private boolean started;
  private boolean told;

  /**
   * Checks all that can be checked, and starts nothing.
   *
   * @param naming gives the run's name from the program's
   * @param check whether to turn the checks on
   * @param limit the most bytes for each rank of a job; 0 for no limit
   */
  public Watch(
      List<String> words,
      UnaryOperator<String> naming,
      Path data,
      long limit,
      boolean check,
      TraceOptions options) {
    boolean job = !LiveCommand.simulates(words) && JobCommand.isLikely(words);
    String program = job ? JobCommand.programName(words) : LiveCommand.programName(words);
    run = RunNames.check(naming.apply(program));
    labels = options.labels().of(program);
    KeptTrace kept = new KeptTrace(data, run);
    watched =
        job
            ? new WatchedJob(words, run, kept.folder(), limit, check, labels, options)
            : new WatchedSimulation(words, kept, check, options);
  }

  public static void say(String line) {
    System.err.println(Words.plain(line));
  }

  public String run() {
    return run;
  }

  /** Gives the way into the run, if there is no run of this name. */
  public Publisher connect(Cluster cluster) {
    Publisher publisher = new Publisher(cluster, run);
    if (!publisher.history().checkpoints().isEmpty()) {
      publisher.close();
      throw new BadInputException(
          "there is already a run '" + run + "': choose another name with --run, or delete it");
    }
    return publisher;
  }

  /** Starts the command, if that is still to do. */
  public void start() {
    if (!started) {
      watched.start();
      started = true;
    }
  }

  public void stop() {
    watched.child().stop();
  }

  /** Publishes the trace until the command has ended, or the trace turns out to be unreadable. */
  public void feed(Publisher publisher) {
    try {
      watched.trace().withLabels(labels).read(run, publisher);
    } catch (BadInputException e) {
      if (!publisher.isFinished()) {
        throw e;
      }
      // The run is there, and has this among its anomalies.
      say("The run is incomplete: " + e.getMessage());
    }
  }

  /** Holds a failure of Echogram's own back until the command, which may be costly, is done. */
  public RuntimeException outlast(RuntimeException failure) {
    if (started && !told) {
      if (!watched.child().hasEnded()) {
        say("Watching has failed, and the " + watched.noun() + " goes on: " + failure.getMessage());
      }
      await();
    }
    return failure;
  }

  /** Waits for the command, says how it ended, and gives its exit status. */
  public int await() {
    return await(true);
  }

  /**
   * @param kept whether the trace outlives this process
   */
  public int await(boolean kept) {
    Child.Ending ending = watched.child().await();
    told = true;
    say(
        "The "
            + watched.noun()
            + " "
            + ending.words()
            + "."
            + (kept ? " " + watched.conclude() : ""));
    return ending.status();
  }
}
