package io.echogram.cli;

import io.echogram.cli.live.Following;
import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.archive.Part;
import io.echogram.ingest.publish.Publisher;
import io.echogram.ingest.record.Recording;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Durations;
import io.echogram.schemas.RunNames;
import io.echogram.schemas.anomaly.Severity;
import io.echogram.schemas.avro.AnomalyCount;
import io.echogram.server.report.Words;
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
  @Parameters(
      paramLabel = "TRACE",
      description = "A Paje or JSON-lines file, an OTF or OTF2 archive, or - for standard input.")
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
          "Read a text file or FIFO as it is written, until Ctrl-C or until the FIFO is closed.")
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
          "Publish only the K-th of N shares of an archive. The run is complete when all N have"
              + " ended.")
  private @Nullable String part;

  @Mixin private final KafkaOptions kafka = new KafkaOptions();
  @Mixin private final TraceOptions traceOptions = new TraceOptions();

  @Override
  public void run() {
    Part share = part == null ? Part.WHOLE : Part.parse(part);
    if (follow && share.count() > 1) {
      throw new BadInputException("--part divides a finished archive: leave out it or --follow");
    }
    Supplier<Trace> trace = follow && !name.equals("-") ? followed() : whole(share);
    String chosen = RunNames.check(run == null ? defaultRunName() : run);
    String servers = kafka.bootstrapServers == null ? "localhost:9092" : kafka.bootstrapServers;
    try (Publisher publisher = new Publisher(kafka.cluster(servers), chosen, share.source())) {
      Recording.Result result = trace.get().read(chosen, publisher);
      String outcome =
          result.repeated()
              ? "already has this " + (share.count() > 1 ? "part" : "trace")
              : "got " + Words.count(result.events(), "event");
      if (wait) {
        long messages =
            publisher.awaitResults(
                () ->
                    System.err.println(
                        (share.count() > 1 ? "Waiting for the other parts, or" : "Waiting")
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

  private Supplier<Trace> whole(Part share) {
    if (idleTimeout != null) {
      throw new BadInputException("--idle-timeout needs --follow, and a file or a FIFO");
    }
    if (speed != null && !(speed > 0 && Double.isFinite(speed))) {
      throw new BadInputException("--speed must be a number above 0");
    }
    Trace trace =
        (share.count() > 1
                ? Trace.named(name, traceOptions, share)
                : new RunOpener().trace(name, traceOptions))
            .withSpeed(speed == null ? 0 : speed);
    return () -> trace;
  }

  /** Wrong options and an absent Kafka are found first, since the file may be long in coming. */
  private Supplier<Trace> followed() {
    if (speed != null) {
      throw new BadInputException("--speed replays a finished trace: leave out it or --follow");
    }
    traceOptions.checkReadOnce("--follow");
    traceOptions.windowNanos();
    traceOptions.nanosPerUnit();
    try {
      Duration idle =
          idleTimeout == null ? null : Duration.ofNanos(Durations.parseWidth(idleTimeout));
      return () -> Following.open(Path.of(name), idle, traceOptions);
    } catch (BadInputException e) {
      throw new BadInputException("--idle-timeout: " + e.getMessage(), e);
    }
  }
}
