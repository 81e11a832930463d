package io.echogram.cli.live;

import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.preload.Child;
import io.echogram.ingest.preload.LibraryCache;
import io.echogram.ingest.simgrid.live.LiveCommand;
import io.echogram.ingest.simgrid.live.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A SimGrid simulation, which writes a Paje trace. */
final class WatchedSimulation implements Watched {
  private final KeptTrace kept;
  private final LiveCommand command;
  private final Simulation simulation;
  private final Trace trace;
  private final boolean check;

  WatchedSimulation(List<String> words, KeptTrace kept, boolean check, TraceOptions options) {
    this.kept = kept;
    this.check = check;
    command = LiveCommand.prepare(words, kept.file(), LibraryCache.userFolder());
    simulation = new Simulation(command, check);
    trace =
        Trace.live(command.trace(), simulation.trace(), options, command.platform())
            .withLastWord(simulation::report);
  }

  @Override
  public String noun() {
    return "simulation";
  }

  @Override
  public Path trace() {
    return command.trace();
  }

  @Override
  public boolean feed(String run, Child child, Feeder feeder) {
    feeder.feed(run, trace);
    return true;
  }

  @Override
  public Child start(String ifFailing) {
    kept.create(command);
    command.warning().ifPresent(Watch::say);
    if (check) {
      Watch.say("In a simulation, changes to the buffer of a pending send are not checked.");
    }
    simulation.start(ifFailing);
    return simulation.child();
  }

  @Override
  public String conclude() {
    try {
      kept.complete();
    } catch (IOException e) {
      Watch.say("A replay will need --hostfile, since it could not be kept: " + e);
    }
    return Files.exists(command.trace()) ? "Its trace is " + command.trace() : "It wrote no trace.";
  }
}
