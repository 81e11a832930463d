package io.echogram.cli;

import io.echogram.analysis.run.RunView;
import io.echogram.cli.live.KeptRun;
import io.echogram.cli.load.ClockPass;
import io.echogram.cli.load.FileBatchSink;
import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.processor.Pipeline;
import io.echogram.processor.file.FileHost;
import io.echogram.processor.store.Runs;
import io.echogram.processor.store.UnavailableException;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Durations;
import io.echogram.server.http.RemotePartition;
import io.echogram.server.http.Token;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Gives a command the results of a trace, processed in a temporary file, or of a run on a server.
 */
final class RunOpener {
  static final String TRACE =
      "A Paje, Paraver or JSON-lines file, an OTF or OTF2 archive, a collector's folder, or - for standard input.";

  @Mixin private final TraceOptions traceOptions = new TraceOptions();

  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "Take a run of this server, by its name, in place of a trace.")
  private @Nullable URI server;

  @Mixin private final TokenOptions tokenOptions = new TokenOptions();

  private final Set<String> names = new HashSet<>();
  private @Nullable FileHost host;

  /** The results for a command's TRACE argument. */
  RunView open(String argument) {
    if (server != null) {
      traceOptions.checkReadOnce("a run on a server");
      URI url = Urls.ofServer("--server", server);
      Token token = tokenOptions.tokenFor(url);
      return new Runs(() -> RemotePartition.allOf(url, token)).open(argument);
    }
    Trace trace = trace(argument, traceOptions);
    return analyse(trace, trace.defaultRunName());
  }

  /** The same for each launch of a collector's folder. Any other argument gives one run. */
  List<RunView> openLaunches(String argument) {
    return server != null
        ? List.of(open(argument))
        : traceOptions.forEachLaunch(argument).stream()
            .map(options -> trace(argument, options))
            .map(trace -> analyse(trace, trace.defaultRunName()))
            .toList();
  }

  /** A trace that is ready to be read. Correcting its clocks takes a pass of its own, made here. */
  Trace trace(String argument, TraceOptions options) {
    Trace trace = Trace.named(argument, options);
    if (!options.correctsClocks()) {
      return trace;
    }
    Map<String, Long> corrections = ClockPass.corrections(trace);
    LongSummaryStatistics spread =
        corrections.values().stream().mapToLong(Long::longValue).summaryStatistics();
    System.err.println(
        corrections.isEmpty()
            ? "Nothing shows that the ranks' clocks disagree, so they are left as they are."
            : "Correcting clocks that are up to "
                + Durations.describe(spread.getMax() - spread.getMin())
                + " apart.");
    return trace.withClockOffsets(corrections);
  }

  /** Where this command's runs are processed. It lasts until the process ends. */
  FileHost host() {
    if (host == null) {
      host = new FileHost();
    }
    return host;
  }

  /** The options for a command that is run, whose trace can be read only once. */
  TraceOptions optionsForCommand() {
    if (server != null) {
      throw new BadInputException("--server takes the name of a run, and no command");
    }
    traceOptions.checkReadOnce("a running command");
    return traceOptions;
  }

  /** Processes a trace, under this name or one like it. */
  RunView analyse(Trace trace, String name) {
    Optional<RunView> kept = KeptRun.of(trace);
    if (kept.isPresent()) {
      return kept.get();
    }
    String run = name;
    for (int number = 2; !names.add(run); number++) {
      run = name + "-" + number;
    }
    trace.read(run, new FileBatchSink(host()));
    return host().runs().open(run);
  }

  /** Waits until a server's processor has finished a run. */
  static RunView awaitResults(Pipeline pipeline, String run) {
    while (!pipeline.failure().isDone()) {
      try {
        if (pipeline.runs().isDone(run)) {
          return pipeline.runs().open(run);
        }
      } catch (UnavailableException e) {
        // The partition is being moved or restored.
      }
      LockSupport.parkNanos(10_000_000);
    }
    throw new KafkaException("the processor stopped", pipeline.failure().join());
  }
}
