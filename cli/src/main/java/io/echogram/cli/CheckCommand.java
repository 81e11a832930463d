package io.echogram.cli;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.cli.live.FindingsPoller;
import io.echogram.cli.live.TemporaryFolder;
import io.echogram.cli.live.Watch;
import io.echogram.cli.load.FileBatchSink;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.collector.JobStatus;
import io.echogram.ingest.collector.Places;
import io.echogram.ingest.job.CollectorSettings;
import io.echogram.ingest.job.JobCommand;
import io.echogram.ingest.preload.Supervisor;
import io.echogram.processor.file.FileHost;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Durations;
import io.echogram.schemas.NaturalOrder;
import io.echogram.server.Tables;
import io.echogram.server.report.FindingsText;
import io.echogram.server.report.ResultFolder;
import io.echogram.server.report.Sarif;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    customSynopsis = {
      "echogram check [OPTIONS] TRACE",
      "       echogram check [OPTIONS] -- COMMAND..."
    },
    description = {
      "Prints what is wrong or slow in a run, and exits with 1 if there is an error.",
      "Given an MPI job, it runs it with the checks on, and ends it if it deadlocks."
    },
    footer = {
      "",
      "Examples:",
      "  echogram check -- mpirun -np 4 ./program",
      "  echogram check sampletraces/deadlock.trace"
    })
final class CheckCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "TRACE|COMMAND",
      arity = "1..*",
      description =
          "A Paje, Paraver or JSON-lines file, an OTF or OTF2 archive, a collector's folder, or - for standard input; or a job as you would run it.")
  private List<String> words = List.of();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "Also write findings.csv, findings.sarif and summary.json there, and keep a job's trace.")
  private @Nullable Path out;

  @Option(
      names = "--time-limit",
      paramLabel = "TIME",
      description = "End a job that runs for longer, such as 10min, and print each rank's stack.")
  private @Nullable String timeLimit;

  @Mixin private final IgnoreOption ignore = new IgnoreOption();
  @Mixin private final RunOpener opener = new RunOpener();
  @Spec private CommandSpec spec;

  private CompletableFuture<Integer> interrupted = new CompletableFuture<>();

  /** Whether a process of the job has run without being checked. */
  private boolean partial;

  private volatile boolean late;

  private Path trace = Path.of("");

  @Override
  public Integer call() {
    Predicate<Finding> silenced = ignore.silenced();
    trace = Path.of(words.get(0));
    if (out != null) {
      ResultFolder.check(out);
    }
    if (timeLimit != null && !isCommand()) {
      throw new BadInputException("--time-limit needs a job after --");
    }
    List<RunView> runs = isCommand() ? runCommand(silenced) : opener.openLaunches(words.get(0));
    List<Finding> findings = runs.stream().flatMap(run -> Findings.of(run).stream()).toList();
    if (out != null) {
      write(runs, findings, silenced, out);
    }
    for (int at = 0; at < runs.size(); at++) {
      System.out.print(at > 0 ? "\n" : "");
      new FindingsText(runs.get(at), System.out).printAll(silenced);
    }
    // A job script can reach its limit while no rank is running.
    boolean wrong = late || findings.stream().filter(silenced.negate()).anyMatch(Finding::isError);
    if (partial && !wrong && !interrupted.isDone()) {
      throw new BadInputException("the check does not pass, since not all of the job was recorded");
    }
    return interrupted.getNow(wrong ? 1 : 0);
  }

  /** The findings of all launches, and the summary of the first that has an error. */
  private void write(
      List<RunView> runs, List<Finding> findings, Predicate<Finding> silenced, Path out) {
    RunView summarised =
        runs.stream()
            .filter(run -> Findings.of(run).stream().anyMatch(Finding::isError))
            .findFirst()
            .orElse(runs.get(0));
    ResultFolder.write(
        out,
        summarised.name(),
        folder -> {
          folder.writeSummary(summarised);
          folder.writeTable(runs, Tables.named("findings"));
          try (OutputStream sarif = folder.open("findings.sarif")) {
            new Sarif(summarised.name(), Path.of(""), Places.withFolders(trace))
                .write(findings.stream().filter(silenced.negate()).toList(), sarif);
          }
        });
  }

  /** A single word after -- has always been able to name a trace. */
  private boolean isCommand() {
    if (!spec.commandLine().getParseResult().originalArgs().contains("--")) {
      if (words.size() > 1) {
        throw new BadInputException(
            "give one trace, or a job after --, as in 'echogram check -- mpirun -np 4 ./program'");
      }
      return false;
    }
    return words.size() > 1 || JobCommand.isLikely(words);
  }

  private List<RunView> runCommand(Predicate<Finding> silenced) {
    long limit = timeLimit == null ? 0 : Durations.parseWidth(timeLimit);
    TraceOptions options = opener.optionsForCommand();
    FileHost host = opener.host();
    Watch watch =
        new Watch(
            words,
            UnaryOperator.identity(),
            out != null ? out : TemporaryFolder.create(),
            CollectorSettings.DEFAULT,
            true,
            options);
    trace = watch.trace();
    interrupted = Supervisor.get().interrupted();
    watch.start("The job is not affected, but it is not checked.");
    if (limit > 0) {
      CompletableFuture.delayedExecutor(limit, TimeUnit.NANOSECONDS).execute(() -> endLate(watch));
    }
    Map<String, RunView> runs = new ConcurrentSkipListMap<>(NaturalOrder::compare);
    boolean recorded =
        watch.feed(
            (run, trace) -> {
              try (var poller =
                  new FindingsPoller(
                      host.runs(), run, false, finding -> react(finding, silenced, watch))) {
                Watch.publish(run, trace, new FileBatchSink(host));
              }
              runs.put(run, host.runs().open(run));
            });
    partial = watch.hasGaps();
    watch.await(out != null || !recorded || partial);
    Supervisor.get().takeStatus();
    if (!recorded) {
      throw new BadInputException("nothing was checked, since no rank was recorded");
    }
    return List.copyOf(runs.values());
  }

  private void endLate(Watch watch) {
    late = watch.end(JobStatus.End.TIME_LIMIT);
    if (late) {
      Watch.say("The time limit of " + timeLimit + " is reached, so the job is ended.");
    }
  }

  private void react(Finding finding, Predicate<Finding> silenced, Watch watch) {
    // A loop that polls may yet give up, which the user can know. The limit still ends the job.
    if (finding.kind() == FindingKind.DEADLOCK && (timeLimit == null || !silenced.test(finding))) {
      Watch.say("No rank can go on, so the job is ended.");
      watch.end(JobStatus.End.DEADLOCK);
    } else if (finding.kind() == FindingKind.STALLED) {
      Watch.say(
          finding.message()
              + " That is not shown to be a deadlock; Ctrl-C or --time-limit ends the job and gives the findings.");
    }
  }
}
