package io.echogram.cli;

import io.echogram.cli.live.KeptRun;
import io.echogram.cli.live.Watch;
import io.echogram.cli.load.LabelOption;
import io.echogram.cli.load.Trace;
import io.echogram.ingest.job.JobCommand;
import io.echogram.ingest.preload.Child;
import io.echogram.ingest.preload.LibraryCache;
import io.echogram.ingest.simgrid.live.LiveCommand;
import io.echogram.schemas.BadInputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "record",
    customSynopsis = "echogram record [OPTIONS] -- COMMAND...",
    description = {
      "Runs an MPI job with the collector, and exits as the job does.",
      "It leaves a folder that every command reads as a TRACE."
    },
    footer = {
      "",
      "Examples:",
      "  echogram record --out run1 -- mpirun -np 8 ./program",
      "  echogram record --out run1 --env > echogram.env"
    })
final class RecordCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "COMMAND",
      arity = "0..*",
      description = "The job, as you would run it without tracing.")
  private List<String> command = List.of();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The folder to write (default: the program's name, with the date and time).")
  private @Nullable Path out;

  @Option(
      names = "--env",
      description =
          "Run nothing, and print the shell's commands that make any MPI job record itself.")
  private boolean env;

  @Option(
      names = "--check",
      description =
          "Turn the checks on, so that 'echogram check DIR' finds errors in buffers, datatypes and arguments.")
  private boolean check;

  @Mixin private final KeepOption keep = new KeepOption();
  @Mixin private final LabelOption label = new LabelOption();
  @Mixin private final CollectorOptions collector = new CollectorOptions();

  @Override
  public Integer call() {
    if (command.isEmpty() && !env) {
      throw new BadInputException(
          "give the job after --, as in 'echogram record -- mpirun -np 4 ./program'");
    }
    if (LiveCommand.simulates(command)) {
      throw new BadInputException(
          "this is a simulation: 'echogram watch --exit' records it, and keeps its trace");
    }
    if (env && keep.bytes() > 0) {
      throw new BadInputException(
          "--keep needs record to run beside the job: leave out it or --env");
    }
    Path folder =
        out != null ? out : Path.of(WatchCommand.stamped(JobCommand.programName(command)));
    Map<String, String> labels = label.of(JobCommand.programName(command));
    JobCommand job =
        JobCommand.prepare(
            command, folder, collector.settings(keep.ofFolder()), check, LibraryCache.userFolder());
    job.create();
    LabelOption.keep(labels, job.folder().path());
    if (env) {
      job.exports().forEach(System.out::println);
      return 0;
    }
    // Not the folder's own name, which an ingest of it would take.
    String run = Trace.defaultRunName(job.folder().path()) + "-kept";
    job.boundBy(run);
    Child child =
        job.start(
            "The job is not affected, and is recorded in "
                + job.folder().path()
                + ". Keep the program as it is built, since the trace will need it for its lines.");
    if (keep.bytes() > 0) {
      KeptRun.follow(job.folder(), run, keep.bytes(), child::hasEnded);
    }
    Child.Ending ending = child.await();
    Watch.say("The job " + ending.words() + ". " + job.conclude());
    return ending.status();
  }
}
