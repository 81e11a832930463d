package io.echogram.cli.live;

import io.echogram.cli.load.SlurmJob;
import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.collector.Folder;
import io.echogram.ingest.collector.JobStatus;
import io.echogram.ingest.collector.Launch;
import io.echogram.ingest.job.CollectorSettings;
import io.echogram.ingest.job.JobCommand;
import io.echogram.ingest.preload.Child;
import io.echogram.ingest.publish.Publisher;
import io.echogram.ingest.record.BatchSink;
import io.echogram.ingest.simgrid.live.LiveCommand;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.RunNames;
import io.echogram.schemas.wire.Cluster;
import io.echogram.server.report.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One simulation or job on its way into a run. All it says goes to standard error, in whole lines.
 */
public final class Watch {
  private final String run;
  private final Watched watched;
  private final Map<String, String> labels;
  private @Nullable Child child;
  private boolean refused;
  private boolean told;

  /**
   * Checks all that can be checked, and starts nothing.
   *
   * @param naming gives the run's name from the program's
   * @param check whether to turn the checks on
   */
  public Watch(
      List<String> words,
      UnaryOperator<String> naming,
      Path data,
      CollectorSettings settings,
      boolean check,
      TraceOptions options) {
    boolean job = !LiveCommand.simulates(words) && JobCommand.isLikely(words);
    String program = job ? JobCommand.programName(words) : LiveCommand.programName(words);
    run = RunNames.check(naming.apply(program));
    labels = options.labels().of(program);
    // Wrong options are refused now, since nothing is refused once the command runs.
    options.windowNanos();
    options.launch();
    KeptTrace kept = new KeptTrace(data, run);
    watched =
        job
            ? new WatchedJob(words, run, kept.folder(), settings, check, labels, options)
            : new WatchedSimulation(words, kept, check, options);
  }

  public static void say(String line) {
    System.err.println(Words.plain(line));
  }

  public Path trace() {
    return watched.trace();
  }

  public String run() {
    return run;
  }

  /** Calls the command off if a cluster has a run of its name. Gives whether it has done so. */
  public boolean refuseIfNameTaken(Cluster cluster) {
    if (hasStarted()) {
      return false;
    }
    try (Publisher publisher = new Publisher(cluster, run)) {
      synchronized (this) {
        refused = !hasStarted() && !publisher.history().checkpoints().isEmpty();
        return refused;
      }
    }
  }

  private synchronized boolean hasStarted() {
    return child != null;
  }

  /** Starts the command, if that is still to do. */
  public void start() {
    start(
        "The "
            + watched.noun()
            + " is not affected and is still recorded, but it is not shown live. 'echogram ingest "
            + watched.trace()
            + " --run "
            + run
            + "' brings the run up to date.");
  }

  /**
   * @param ifFailing what it means for the user if Echogram fails from now on
   */
  public synchronized void start(String ifFailing) {
    if (child == null && !refused) {
      child = watched.start(ifFailing);
    }
  }

  /** Ends the command for check, and gives false if it has ended by itself. */
  public boolean end(JobStatus.End why) {
    if (child().hasEnded()) {
      return false;
    }
    watched.noteEnd(why);
    child().stop();
    return true;
  }

  /** Feeds the command's runs until it has ended. Gives false if it has left none. */
  public boolean feed(Feeder feeder) {
    return watched.feed(run, child(), (name, trace) -> feeder.feed(name, trace.withLabels(labels)));
  }

  /**
   * Under Slurm, has a follower on each node feed a job's runs, and returns when those have ended.
   * What they have not taken is left for {@link #feed}.
   *
   * @param options those of ingest
   */
  public void feedFromNodes(List<String> options) {
    SlurmJob job = SlurmJob.current().orElse(null);
    if (job != null
        && watched instanceof WatchedJob
        && !SlurmFollowers.run(
            job,
            watched.trace(),
            Stream.concat(Stream.of("--run=" + run), options.stream()).toList())
        && !child().hasEnded()) {
      say(
          "The job is not affected, and is still recorded. Ranks on other nodes may not be shown before it ends.");
    }
  }

  /** Sends a trace until it has ended, or turns out to be unreadable. */
  public static void publish(String run, Trace trace, BatchSink batchSink) {
    try {
      trace.read(run, batchSink);
    } catch (BadInputException e) {
      if (!batchSink.isFinished()) {
        throw e;
      }
      // The run is there, and has this among its anomalies.
      say("The run is incomplete: " + e.getMessage());
    }
  }

  /** Waits for the command, says how it ended, and gives its exit status. */
  public int await() {
    return await(true);
  }

  /**
   * @param aboutTrace whether to say what has become of the trace
   */
  public int await(boolean aboutTrace) {
    Child.Ending ending = child().await();
    if (!told) {
      told = true;
      say(
          "The "
              + watched.noun()
              + " "
              + ending.words()
              + "."
              + (aboutTrace ? " " + watched.conclude() : ""));
    }
    return ending.status();
  }

  /** Whether a process of the job has run without being recorded. */
  public boolean hasGaps() {
    return !new Folder(watched.trace()).notes().isEmpty()
        || Launch.in(watched.trace()).stream().anyMatch(Launch::lacksRanks);
  }

  private synchronized Child child() {
    return Objects.requireNonNull(child, "the command has not been started");
  }
}
