package io.echogram.cli;

import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.publish.Publisher;
import io.echogram.ingest.record.NameTakenException;
import io.echogram.schemas.wire.Cluster;
import io.echogram.server.report.Words;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "serve",
    description = "Runs the processor, the HTTP API and the dashboard, and loads the traces given.",
    footer = {"", "Example:", "  echogram serve sampletraces/halo.trace"})
final class ServeCommand implements Runnable {
  @Parameters(
      paramLabel = "TRACE",
      arity = "0..*",
      description =
          "Paje, Paraver or JSON-lines files, OTF or OTF2 archives, or collectors' folders.")
  private List<String> traces = List.of();

  @Mixin private final ServerOptions options = new ServerOptions();
  @Mixin private final KafkaOptions kafka = new KafkaOptions();
  @Mixin private final TraceOptions traceOptions = new TraceOptions();

  @Override
  public void run() {
    RunOpener opener = new RunOpener();
    List<Trace> opened =
        traces.stream()
            .flatMap(
                name ->
                    traceOptions.forEachLaunch(name).stream().map(each -> opener.trace(name, each)))
            .toList();
    Server server = Server.start(options, kafka);
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    System.out.println(
        "Echogram is at "
            + server.url()
            + " (Kafka at "
            + server.pipeline().cluster()
            + "). Ctrl-C stops it.");
    for (Trace trace : opened) {
      load(trace, server.pipeline().cluster());
    }
    server.serveForever();
  }

  /** A file that has changed since it was last served becomes a run of its own. */
  private static void load(Trace trace, Cluster cluster) {
    for (int number = 1; ; number++) {
      String run = trace.defaultRunName() + (number == 1 ? "" : "-" + number);
      try (Publisher publisher = new Publisher(cluster, run)) {
        trace.read(run, publisher);
        long messages = publisher.awaitResults(() -> {});
        System.out.println("Loaded the run '" + run + "': " + Words.count(messages, "message"));
        return;
      } catch (NameTakenException e) {
        if (!trace.isRepeatable()) {
          throw e;
        }
        System.err.println("The run '" + run + "' " + e.reason() + ", and is kept.");
      }
    }
  }
}
