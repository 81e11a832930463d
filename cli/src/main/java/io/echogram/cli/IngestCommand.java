package io.echogram.cli;

import io.echogram.cli.live.Following;
import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.Formats;
import io.echogram.ingest.archive.Part;
import io.echogram.ingest.collector.Folder;
import io.echogram.ingest.collector.Launch;
import io.echogram.ingest.collector.Share;
import io.echogram.ingest.publish.Publisher;
import io.echogram.ingest.record.Recording;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Durations;
import io.echogram.schemas.RunNames;
import io.echogram.schemas.Source;
import io.echogram.schemas.anomaly.Severity;
import io.echogram.schemas.avro.AnomalyCount;
import io.echogram.server.report.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ingest",
    description =
        "Publishes a trace to Kafka. Repeating it resumes the run, and counts nothing twice.",
    footer = {"", "Example:", "  echogram ingest sampletraces/mixed.trace --run mixed --wait"})
final class IngestCommand implements Runnable {
  @Parameters(paramLabel = "TRACE", description = RunOpener.TRACE)
  private String name = "";

  @Option(
      names = "--run",
      paramLabel = "NAME",
      description = "The run's name (default: the trace's).")
  private @Nullable String run;

  @Option(names = "--wait", description = "Return only when the run's results are complete.")
  private boolean wait;

  @Option(
      names = "--follow",
      description =
          "Read a text file, a FIFO or a collector's folder as it is written, until Ctrl-C, or until the FIFO is closed or the job has ended.")
  private boolean follow;

  @Option(
      names = "--idle-timeout",
      paramLabel = "TIME",
      description = "With --follow, also end when nothing has come for this long, such as 30s.")
  private @Nullable String idleTimeout;

  @Option(
      names = "--speed",
      paramLabel = "FACTOR",
      description = "Replay at this many trace seconds per second, such as 0.01.")
  private @Nullable Double speed;

  @Option(
      names = "--part",
      paramLabel = "K/N",
      description =
          "Publish only the K-th of N shares of an archive or a collector's folder. The run is complete when all N have"
              + " ended.")
  private @Nullable String part;

  @Option(
      names = "--node",
      paramLabel = "NAME",
      description =
          "With --follow, publish only the ranks of a collector's folder that run on this node, as hostname gives it.")
  private @Nullable String node;

  @Option(
      names = "--this-node",
      description =
          "As --node, for the node that this command runs on. It outlasts signals while its ranks do.")
  private boolean thisNode;

  @Mixin private final KafkaOptions kafka = new KafkaOptions();
  @Mixin private final TraceOptions traceOptions = new TraceOptions();

  @Override
  public void run() {
    Part share = part == null ? Part.WHOLE : Part.parse(part);
    String chosen = RunNames.check(run == null ? defaultRunName() : run);
    if ((node != null || thisNode) && (!follow || part != null || (node != null && thisNode))) {
      throw new BadInputException(
          (thisNode ? "--this-node" : "--node") + " needs --follow, and takes the place of --part");
    }
    if (thisNode) {
      checkFollowing();
      Following.thisNode(
          Path.of(name),
          chosen,
          traceOptions,
          (each, trace) -> publish(each, trace.writer(), () -> trace));
    } else if (!follow || name.equals("-")) {
      boolean named = run != null && traceOptions.launch().isPresent();
      for (TraceOptions options : traceOptions.forEachLaunch(name)) {
        Trace trace = whole(share, options);
        publish(named ? chosen : trace.runName(chosen), share.source(), () -> trace);
      }
    } else if (node != null
        || share.count() > 1
        || traceOptions.launch().isPresent()
        || Files.isDirectory(Path.of(name))) {
      followJob(new Share(share, node), chosen);
    } else {
      Duration idle = checkFollowing();
      publish(chosen, share.source(), () -> Following.open(Path.of(name), idle, traceOptions));
    }
  }

  private void publish(String chosen, Source source, Supplier<Trace> trace) {
    String servers = kafka.bootstrapServers == null ? "localhost:9092" : kafka.bootstrapServers;
    try (Publisher publisher = new Publisher(kafka.cluster(servers), chosen, source)) {
      Recording.Result result = trace.get().read(chosen, publisher);
      String outcome =
          result.repeated()
              ? "already has this " + (source.isOnly() ? "trace" : "part")
              : "got " + Words.count(result.events(), "event");
      if (wait) {
        String waiting = source.isOnly() ? "Waiting" : "Waiting for the other sources, or";
        long messages =
            publisher.awaitResults(
                () ->
                    System.err.println(
                        waiting
                            + " for a processor: is 'echogram serve' running, with the same"
                            + " --topic-prefix?"));
        outcome += ", with " + Words.count(messages, "message");
      }
      for (AnomalyCount anomaly : result.anomalies()) {
        if (anomaly.getSeverity().equals(Severity.ERROR.label())) {
          System.err.println(
              Words.plain(
                  "The run is incomplete: "
                      + anomaly.getFirstPosition()
                      + ": "
                      + anomaly.getDetail()));
        }
      }
      System.out.println("The run '" + chosen + "' " + outcome + ".");
    }
  }

  private String defaultRunName() {
    return name.equals("-") ? "stdin" : Trace.defaultRunName(Path.of(name));
  }

  private Trace whole(Part share, TraceOptions options) {
    if (idleTimeout != null) {
      throw new BadInputException("--idle-timeout needs --follow, and a file or a FIFO");
    }
    if (speed != null && !(speed > 0 && Double.isFinite(speed))) {
      throw new BadInputException("--speed must be a number above 0");
    }
    return (share.count() > 1
            ? Trace.named(name, options, share)
            : new RunOpener().trace(name, options))
        .withSpeed(speed == null ? 0 : speed);
  }

  private void followJob(Share share, String first) {
    Folder folder = new Folder(Path.of(name));
    if (Files.isRegularFile(folder.path())
        || (!folder.hasRanks() && Formats.isArchive(folder.path()))) {
      throw new BadInputException(
          name
              + ": --follow takes a text file, a FIFO or a collector's folder, and divides only the last");
    }
    int launch = traceOptions.launch().orElse(1);
    Following.launches(
        folder.path(),
        share,
        run == null ? Launch.runName(first, launch) : first,
        checkFollowing(),
        traceOptions,
        (each, trace) -> publish(each, trace.writer(), () -> trace));
  }

  /**
   * Gives the idle timeout. Wrong options are found first, since the trace may be long in coming.
   */
  private @Nullable Duration checkFollowing() {
    if (speed != null) {
      throw new BadInputException("--speed replays a finished trace: leave out it or --follow");
    }
    traceOptions.checkReadOnce("--follow");
    traceOptions.windowNanos();
    traceOptions.nanosPerUnit();
    try {
      return idleTimeout == null ? null : Duration.ofNanos(Durations.parseWidth(idleTimeout));
    } catch (BadInputException e) {
      throw new BadInputException("--idle-timeout: " + e.getMessage(), e);
    }
  }
}
