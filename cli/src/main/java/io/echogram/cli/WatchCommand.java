package io.echogram.cli;

import io.echogram.analysis.check.Finding;
import io.echogram.cli.broker.DataFolder;
import io.echogram.cli.live.FindingsPoller;
import io.echogram.cli.live.Watch;
import io.echogram.cli.load.SlurmJob;
import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.preload.Supervisor;
import io.echogram.ingest.publish.Publisher;
import io.echogram.processor.Pipeline;
import io.echogram.schemas.wire.Cluster;
import io.echogram.server.report.FindingsText;
import io.echogram.server.report.Words;
import java.nio.file.Files;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "watch",
    customSynopsis = "echogram watch [OPTIONS] -- COMMAND...",
    description = {
      "Runs an MPI job or a SimGrid simulation and shows it live, then serves until it is interrupted.",
      "Signals go to the command, and no failure of Echogram's ends it.",
      "With --bootstrap-servers it only feeds that cluster, and ends with the command."
    },
    footer = {
      "",
      "Examples:",
      "  echogram watch -- mpirun -np 8 ./program",
      "  echogram watch -- smpirun -np 16 -platform platform.xml -hostfile hostfile ./heat 3000"
    })
final class WatchCommand implements Callable<Integer> {
  private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("-yyyyMMdd-HHmmss");

  /** How long the command waits for a broker to say whether its run's name is free. */
  private static final int PATIENCE_SECONDS = 20;

  @Parameters(
      paramLabel = "COMMAND",
      arity = "1..*",
      description =
          "mpirun, srun, smpirun or a program linked to SimGrid, as you would run it without tracing.")
  private List<String> command = List.of();

  @Option(
      names = "--run",
      paramLabel = "NAME",
      description = "The run's name (default: the program's, with the date and time).")
  private @Nullable String run;

  @Option(
      names = "--exit",
      description = "End when the command has and its results are stored, with its status.")
  private boolean exit;

  @Option(names = "--check", description = "Turn the checks on, and tell each error as it arises.")
  private boolean check;

  @Spec private CommandSpec spec;
  @Mixin private final CollectorOptions collector = new CollectorOptions();
  @Mixin private final ServerOptions options = new ServerOptions();
  @Mixin private final KafkaOptions kafka = new KafkaOptions();
  @Mixin private final TraceOptions traceOptions = new TraceOptions();

  @Override
  public Integer call() {
    traceOptions.checkReadOnce("a running command");
    long keep =
        kafka.bootstrapServers == null ? options.keep.besideStore() : options.keep.ofFolder();
    Watch watch =
        new Watch(
            command, this::name, options.dataDir, collector.settings(keep), check, traceOptions);
    Cluster cluster = kafka.bootstrapServers == null ? null : kafka.cluster(kafka.bootstrapServers);
    CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS).execute(watch::start);
    try {
      return cluster == null ? serve(watch) : feed(watch, cluster);
    } catch (RuntimeException e) {
      return outlast(watch, e);
    }
  }

  /** The command, which may have waited long for its nodes, runs whatever fails here. */
  private static int outlast(Watch watch, RuntimeException failure) {
    watch.start();
    int own = Failures.say(failure);
    watch.await();
    // The user sees the command's status instead, unless the command had ended and this served on.
    return own;
  }

  static String stamped(String program) {
    return program + STAMP.format(LocalDateTime.now(ZoneId.systemDefault()));
  }

  private String name(String program) {
    if (run != null) {
      return run;
    }
    String name = stamped(program);
    // The jobs of a parameter sweep reach one cluster in the same second.
    String job = SlurmJob.current().map(slurm -> "-" + slurm.id()).orElse("");
    return kafka.bootstrapServers == null ? name : name + job + "-" + ProcessHandle.current().pid();
  }

  /** Those that the user has given, and that ingest takes too. The folder keeps the labels. */
  private List<String> ingestOptions() {
    Set<String> known = new CommandLine(new IngestCommand()).getCommandSpec().optionsMap().keySet();
    return spec.commandLine().getParseResult().matchedOptions().stream()
        .filter(
            option ->
                known.contains(option.longestName())
                    && !Set.of("--run", "--label").contains(option.longestName()))
        .flatMap(
            option ->
                option.stringValues().stream().map(value -> option.longestName() + "=" + value))
        .toList();
  }

  private int feed(Watch watch, Cluster cluster) {
    if (isRefused(watch, cluster)) {
      return Failures.BAD_INPUT;
    }
    watch.start();
    Watch.say("Feeding the run '" + watch.run() + "' at " + kafka.bootstrapServers + ".");
    watch.feedFromNodes(ingestOptions());
    watch.feed(
        (name, trace) -> {
          try (Publisher publisher = new Publisher(cluster, name)) {
            Watch.publish(name, trace, publisher);
          }
        });
    return watch.await();
  }

  private int serve(Watch watch) {
    try (Server server = Server.start(options, kafka, folder -> startEarly(watch, folder))) {
      if (isRefused(watch, server.pipeline().cluster())) {
        return Failures.BAD_INPUT;
      }
      watch.start();
      Watch.say(
          "Echogram is at "
              + server.url()
              + " with the run '"
              + watch.run()
              + "'. Ctrl-C stops it.");
      watch.feed((name, trace) -> show(name, trace, server.pipeline()));
      int status = watch.await();
      CompletableFuture<Integer> interrupted = Supervisor.get().interrupted();
      if (exit || interrupted.isDone()) {
        return status;
      }
      Supervisor.get().takeStatus();
      Watch.say("Still serving at " + server.url() + " until Ctrl-C.");
      CompletableFuture.anyOf(interrupted, server.pipeline().failure()).join();
      requireAlive(server.pipeline());
      return 0;
    }
  }

  /** Only a name that may be taken has to wait for the broker, which alone can tell. */
  private void startEarly(Watch watch, DataFolder folder) {
    if (run == null || !Files.exists(folder.kafka())) {
      watch.start();
    }
  }

  private boolean isRefused(Watch watch, Cluster cluster) {
    boolean taken = run != null && watch.refuseIfNameTaken(cluster);
    if (taken) {
      Watch.say(
          "echogram: there is already a run '"
              + run
              + "': choose another name with --run, or delete it");
    }
    return taken;
  }

  private void show(String name, Trace trace, Pipeline pipeline) {
    try (Publisher publisher = new Publisher(pipeline.cluster(), name);
        FindingsPoller poller =
            new FindingsPoller(pipeline.runs(), name, check, WatchCommand::print)) {
      Watch.publish(name, trace, publisher);
      long messages = publisher.awaitResults(() -> requireAlive(pipeline));
      if (check) {
        poller.look(RunOpener.awaitResults(pipeline, name));
      }
      Watch.say("The run '" + name + "' has " + Words.count(messages, "message") + ".");
    }
  }

  private static void requireAlive(Pipeline pipeline) {
    if (pipeline.failure().isDone()) {
      throw new KafkaException("the processor stopped", pipeline.failure().join());
    }
  }

  private static void print(Finding finding) {
    FindingsText.print(finding, "", System.err);
  }
}
