package io.echogram.cli.live;

import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.preload.LibraryCache;
import io.echogram.ingest.publish.Publisher;
import io.echogram.ingest.simgrid.live.LiveCommand;
import io.echogram.ingest.simgrid.live.Simulation;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.RunNames;
import io.echogram.schemas.wire.Cluster;
import io.echogram.server.report.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/** One simulation on its way into a run. All it says goes to standard error, in whole lines. */
public final class Watch {
  private final String run;
  private final KeptTrace kept;
  private final LiveCommand command;
  private final Simulation simulation;
  private final Trace trace;
  private boolean started;
  private boolean told;

  /**
   * Checks all that can be checked, and starts nothing.
   *
   * @param naming gives the run's name from the simulated program's
   */
  public Watch(List<String> words, UnaryOperator<String> naming, Path data, TraceOptions options) {
    run = RunNames.check(naming.apply(LiveCommand.programName(words)));
    kept = new KeptTrace(data, run);
    command = LiveCommand.prepare(words, kept.file(), LibraryCache.userFolder());
    simulation = new Simulation(command);
    trace =
        Trace.live(command.trace(), simulation.trace(), options, command.platform())
            .withLastWord(simulation::report);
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

  /** Starts the simulation, if that is still to do. */
  public void start() {
    if (!started) {
      kept.create(command);
      command.warning().ifPresent(Watch::say);
      simulation.start();
      started = true;
    }
  }

  public void stop() {
    simulation.stop();
  }

  /**
   * Publishes the trace until the simulation has ended, or the trace turns out to be unreadable.
   */
  public void feed(Publisher publisher) {
    try {
      trace.read(run, publisher);
    } catch (BadInputException e) {
      if (!publisher.isFinished()) {
        throw e;
      }
      // The run is there, and has this among its anomalies.
      say("The run is incomplete: " + e.getMessage());
    }
  }

  /** Holds a failure of Echogram's own back until the simulation, which may be costly, is done. */
  public RuntimeException outlast(RuntimeException failure) {
    if (started && !told) {
      if (!simulation.hasEnded()) {
        say("Watching has failed, and the simulation goes on: " + failure.getMessage());
      }
      await();
    }
    return failure;
  }

  /** Waits for the simulation, says how it ended, and gives its exit status. */
  public int await() {
    Simulation.Ending ending = simulation.await();
    told = true;
    try {
      kept.complete();
    } catch (IOException e) {
      say("A replay will need --hostfile, since it could not be kept: " + e);
    }
    String where =
        Files.exists(command.trace()) ? "Its trace is " + command.trace() : "It wrote no trace.";
    say("The simulation " + ending.words() + ". " + where);
    return ending.status();
  }
}
