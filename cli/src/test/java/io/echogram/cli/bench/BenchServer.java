package io.echogram.cli.bench;

import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.broker.Ports;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** A running server with an empty data folder. */
final class BenchServer implements AutoCloseable {

  final String kafka;
  final Api api;
  private final Path launcher;
  private final Path data;
  private final Echogram process;
  private final List<Echogram> joined = new ArrayList<>();

  BenchServer() throws IOException {
    this(Echogram.LAUNCHER, "server-data");
  }

  BenchServer(Path launcher, String folder, String... options) throws IOException {
    this.launcher = launcher;
    data = Path.of(folder);
    Utils.delete(data.toFile());
    int port = Ports.free();
    kafka = "127.0.0.1:" + port;
    process =
        Echogram.startOf(
            launcher,
            Map.of(),
            Path.of("."),
            Stream.concat(
                    Stream.of("serve", "--port", 0, "--kafka-port", port, "--data-dir", data),
                    Stream.of(options))
                .toArray());
    api = process.awaitApi();
  }

  /** Times {@code ingest --wait}, and makes sure that the result is whole. */
  Timing ingest(Path trace, String run, long messages, String... options)
      throws IOException, InterruptedException {
    Stream<Object> command =
        Stream.of(launcher, "ingest", trace, "--run", run, "--bootstrap-servers", kafka, "--wait");
    Timing timing = Timing.of(Stream.concat(command, Stream.of(options)).toArray());
    Benchmark.requireWhole(api.json(Api.run(run)), messages);
    return timing;
  }

  /** How long it takes from now until a run that exists shows so many messages. */
  double millisUntil(String run, int messages) throws InterruptedException {
    long start = System.nanoTime();
    while (api.json(Api.run(run)).get("messages").asInt() < messages) {
      Thread.sleep(5);
    }
    return (System.nanoTime() - start) / 1e6;
  }

  double millis(String path) {
    long start = System.nanoTime();
    api.text(path);
    return (System.nanoTime() - start) / 1e6;
  }

  double peakMegabytes() throws IOException {
    return status("VmHWM") * 1024 / 1e6;
  }

  String holdings() throws IOException {
    try (Stream<Path> open = Files.list(Path.of("/proc/" + process.process().pid() + "/fd"))) {
      return Math.round(status("VmRSS") * 1024 / 1e6)
          + " MB, "
          + Math.round(status("Threads"))
          + " threads, "
          + open.count()
          + " open files";
    }
  }

  private double status(String field) throws IOException {
    try (Stream<String> lines =
        Files.lines(Path.of("/proc/" + process.process().pid() + "/status"))) {
      return Double.parseDouble(
          lines
              .filter(line -> line.startsWith(field))
              .findFirst()
              .orElseThrow()
              .replaceAll("\\D", ""));
    }
  }

  /** Starts further instances on the same broker, and waits until each has a share of the work. */
  void join(int instances) {
    List<Api> apis = new ArrayList<>(List.of(api));
    for (int instance = 0; instance < instances; instance++) {
      joined.add(
          Echogram.start(
              Path.of("."),
              "serve",
              "--port",
              0,
              "--bootstrap-servers",
              kafka,
              "--data-dir",
              data.resolve("joined-" + instance)));
      apis.add(joined.get(instance).awaitApi());
    }
    Echogram.await(
        "the rebalance",
        () ->
            apis.stream()
                .allMatch(
                    each ->
                        each.send("GET", "/health").statusCode() == 200
                            && Pattern.compile("assigned_partitions\\S* [1-9]")
                                .matcher(each.text("/metrics"))
                                .find()));
  }

  /** Of the broker and all instances. */
  double cpuSeconds() {
    return Stream.concat(Stream.of(process), joined.stream())
            .mapToLong(each -> each.process().info().totalCpuDuration().orElseThrow().toMillis())
            .sum()
        / 1e3;
  }

  /** Of the files in the data folder whose path has this in it. Kafka's indexes are sparse. */
  double diskMegabytes(String part) {
    return (double) size(data.toFile(), part) / 1e6;
  }

  @Override
  public void close() throws IOException {
    joined.forEach(Echogram::close);
    process.close();
    Utils.delete(data.toFile());
  }

  /** A file that goes meanwhile counts as empty. */
  private static long size(File file, String part) {
    File[] inside = file.listFiles();
    return inside != null
        ? Stream.of(inside).mapToLong(each -> size(each, part)).sum()
        : file.toString().contains(part) && !file.toString().endsWith("index") ? file.length() : 0;
  }
}
