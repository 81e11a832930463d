package io.echogram.cli;

import io.echogram.analysis.check.Finding;
import io.echogram.cli.broker.DataFolder;
import io.echogram.cli.live.Interruption;
import io.echogram.cli.live.Lookout;
import io.echogram.cli.live.Watch;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.publish.Publisher;
import io.echogram.processor.Pipeline;
import io.echogram.processor.store.Runs;
import io.echogram.server.report.FindingsText;
import io.echogram.server.report.Words;
import java.nio.file.Files;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "watch",
    customSynopsis = "echogram watch [OPTIONS] -- COMMAND...",
    description = {
      "Runs an MPI job or a SimGrid simulation and shows it live, then serves until it is interrupted.",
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

  @Mixin private final LimitOption limit = new LimitOption();
  @Mixin private final ServerOptions options = new ServerOptions();
  @Mixin private final KafkaOptions kafka = new KafkaOptions();
  @Mixin private final TraceOptions traceOptions = new TraceOptions();

  @Override
  public Integer call() {
    traceOptions.checkReadOnce("a running command");
    Watch watch =
        new Watch(command, this::name, options.dataDir, limit.bytes(), check, traceOptions);
    CompletableFuture<Integer> interrupted = Interruption.listen();
    var unused = interrupted.thenRun(watch::stop);
    return kafka.bootstrapServers == null
        ? serve(watch, interrupted)
        : feed(watch, kafka.bootstrapServers, interrupted);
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
    return kafka.bootstrapServers == null ? name : name + "-" + ProcessHandle.current().pid();
  }

  private int feed(Watch watch, String servers, CompletableFuture<Integer> interrupted) {
    try (Publisher publisher = watch.connect(kafka.cluster(servers))) {
      Watch.say("Feeding the run '" + watch.run() + "' at " + servers + ".");
      watch.start();
      watch.feed(publisher);
    } catch (RuntimeException e) {
      throw watch.outlast(e);
    }
    return interrupted.getNow(watch.await());
  }

  private int serve(Watch watch, CompletableFuture<Integer> interrupted) {
    try (Server server = Server.start(options, kafka, folder -> startEarly(watch, folder))) {
      int status = show(watch, server);
      if (exit || interrupted.isDone()) {
        return interrupted.getNow(status);
      }
      Watch.say("Still serving at " + server.url() + " until Ctrl-C.");
      CompletableFuture.anyOf(interrupted, server.pipeline().failure()).join();
      requireAlive(server.pipeline());
      return 0;
    } catch (RuntimeException e) {
      throw watch.outlast(e);
    }
  }

  /** Only a name that may be taken has to wait for the broker, which alone can tell. */
  private void startEarly(Watch watch, DataFolder folder) {
    if (run == null || !Files.exists(folder.kafka())) {
      watch.start();
    }
  }

  private int show(Watch watch, Server server) {
    Runs runs = server.pipeline().runs();
    try (Publisher publisher = watch.connect(server.pipeline().cluster());
        Lookout lookout =
            check ? new Lookout(runs, watch.run(), true, WatchCommand::print) : null) {
      Watch.say(
          "Echogram is at "
              + server.url()
              + " with the run '"
              + watch.run()
              + "'. Ctrl-C stops it.");
      watch.start();
      watch.feed(publisher);
      int status = watch.await();
      long messages = publisher.awaitResults(() -> requireAlive(server.pipeline()));
      if (lookout != null) {
        lookout.look(RunOpener.awaitResults(server.pipeline(), watch.run()));
      }
      Watch.say("The run '" + watch.run() + "' has " + Words.count(messages, "message") + ".");
      return status;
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
