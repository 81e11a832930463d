package io.echogram.cli;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.cli.broker.Scratch;
import io.echogram.cli.live.Interruption;
import io.echogram.cli.live.Lookout;
import io.echogram.cli.live.Watch;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.job.JobCommand;
import io.echogram.ingest.publish.Publisher;
import io.echogram.processor.Pipeline;
import io.echogram.schemas.BadInputException;
import io.echogram.server.Tables;
import io.echogram.server.report.FindingsText;
import io.echogram.server.report.ResultFolder;
import io.echogram.server.report.Sarif;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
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
          "A Paje or JSON-lines file, an OTF or OTF2 archive, a collector's folder, or - for standard input; or a job as you would run it.")
  private List<String> words = List.of();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "Also write findings.csv, findings.sarif and summary.json there, and keep a job's trace.")
  private @Nullable Path out;

  @Mixin private final IgnoreOption ignore = new IgnoreOption();
  @Mixin private final RunOpener opener = new RunOpener();
  @Spec private CommandSpec spec;

  private CompletableFuture<Integer> interrupted = new CompletableFuture<>();

  @Override
  public Integer call() {
    Predicate<Finding> silenced = ignore.silenced();
    if (out != null) {
      ResultFolder.check(out);
    }
    RunView run = isCommand() ? runCommand() : opener.open(words.get(0));
    if (out != null) {
      ResultFolder.write(
          out,
          run.name(),
          folder -> {
            folder.writeSummary(run);
            folder.writeTable(run, Tables.named("findings"));
            Sarif.write(Findings.of(run), silenced, folder);
          });
    }
    new FindingsText(run, System.out).printAll(silenced);
    return interrupted.getNow(
        Findings.of(run).stream().filter(silenced.negate()).anyMatch(Finding::isError) ? 1 : 0);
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

  private RunView runCommand() {
    TraceOptions options = opener.optionsForCommand();
    CompletableFuture<Pipeline> starting = opener.scratch();
    Watch watch =
        new Watch(
            words,
            UnaryOperator.identity(),
            out != null ? out : Scratch.folder(),
            0,
            true,
            options);
    // Ranks that spin in a deadlock would slow the start, and so its discovery.
    Pipeline pipeline = starting.join();
    pipeline.ready().join();
    interrupted = Interruption.listen();
    var unused = interrupted.thenRun(watch::stop);
    try (Publisher publisher = watch.connect(pipeline.cluster());
        var lookout =
            new Lookout(pipeline.runs(), watch.run(), false, finding -> react(finding, watch))) {
      watch.start();
      watch.feed(publisher);
      watch.await(out != null);
    } catch (RuntimeException e) {
      throw watch.outlast(e);
    }
    return RunOpener.awaitResults(pipeline, watch.run());
  }

  private static void react(Finding finding, Watch watch) {
    if (finding.kind() == FindingKind.DEADLOCK) {
      Watch.say("No rank can go on, so the job is ended.");
      watch.stop();
    } else if (finding.kind() == FindingKind.STALLED) {
      Watch.say(
          finding.message()
              + " That is not shown to be a deadlock; Ctrl-C ends the job and gives the findings.");
    }
  }
}
