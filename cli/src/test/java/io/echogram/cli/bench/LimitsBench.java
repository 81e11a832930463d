package io.echogram.cli.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.echogram.cli.Api;
import io.echogram.cli.Echogram;
import io.echogram.cli.ExtremeTrace;
import io.echogram.cli.Replay;
import io.echogram.cli.RingTrace;
import io.echogram.cli.SharedServer;
import io.echogram.ingest.publish.Publisher;
import io.echogram.schemas.Limits;
import io.echogram.schemas.Source;
import io.echogram.schemas.wire.Cluster;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.common.utils.Utils;

/** Runs each limit of docs/design.md just below and just above, under the launcher's own heap. */
final class LimitsBench {
  private static final String END = "7 9 1 1\n7 9 1 2\n";

  private interface Maker {
    Path write(long size) throws IOException;
  }

  private LimitsBench() {}

  static void measure() throws IOException, InterruptedException {
    Path trace = Path.of("limit.trace");
    around(
        "bytes in a line",
        Limits.LINE_BYTES - 1,
        Limits.LINE_BYTES + 1,
        size -> ExtremeTrace.write(trace, 1, i -> "#".repeat((int) size) + "\n", END));
    around(
        "characters in a name",
        Limits.NAME_CHARS,
        Limits.NAME_CHARS + 1,
        size -> ExtremeTrace.write(trace, 1, i -> call(1, "x".repeat((int) size)), END));
    around(
        "names",
        Limits.NAMES - 100,
        Limits.NAMES + 100,
        size -> ExtremeTrace.write(trace, (int) size, i -> call(1, "f" + i), END));
    around(
        "characters in all names",
        Limits.ALL_NAMES_CHARS - 20_000,
        Limits.ALL_NAMES_CHARS + 20_000,
        size ->
            ExtremeTrace.write(
                trace, (int) size / 10_000, i -> call(1, "x".repeat(9995) + (10_000 + i)), END));
    around(
        "ranks, each with a call and a message",
        Limits.CONTAINERS - 100,
        Limits.CONTAINERS + 100,
        size -> ExtremeTrace.write(trace, (int) size, i -> sender(i + 3), END),
        Limits.CONTAINERS - 100);
    Benchmark.report(
        "ranks that are all declared first, as SimGrid does",
        "%,d: %s",
        Limits.CONTAINERS + 100,
        refusal(
            "analyze",
            ExtremeTrace.write(
                trace,
                Limits.CONTAINERS + 100,
                i -> "6 0 " + (i + 3) + " 1 0 rank-" + (i + 2) + "\n",
                END)));
    around(
        "nested calls",
        Limits.NESTING,
        Limits.NESTING + 1,
        size -> ExtremeTrace.write(trace, (int) size, i -> "12 0 2 1 f NA\n", END));
    around(
        "calls open at once",
        Limits.OPEN_CALLS,
        Limits.OPEN_CALLS + 1,
        size ->
            ExtremeTrace.write(
                trace,
                (int) size,
                i ->
                    (i < 20 ? "6 0 c" + i + " 1 0 c" + i + "\n" : "")
                        + "12 0 2 c"
                        + i % 20
                        + " f NA\n",
                END));
    Path packed = Path.of("limit.trace.gz");
    around(
        "blank lines to a comment, compressed",
        1500,
        6000,
        size ->
            ExtremeTrace.write(
                packed,
                100_000_000 / (int) size,
                i -> "\n".repeat((int) size) + "#" + i % 1000 + "\n",
                END));
    times(trace);
    sources();
    answers();
  }

  /** This limit costs a line, and not the trace. */
  private static void times(Path trace) throws IOException, InterruptedException {
    Maker maker =
        seconds ->
            ExtremeTrace.write(
                trace,
                1,
                i -> "15 -%1$s 3 0 PTP 1 1_2_0_1 8\n16 %1$s 3 0 PTP 2 1_2_0_1\n".formatted(seconds),
                END);
    long limit = Limits.TIME_NS / 1_000_000_000;
    try (BenchServer server = new BenchServer()) {
      Path within = maker.write(limit);
      Benchmark.report(
          "seconds either side of 0",
          "%,d: %s; %s",
          limit,
          analyse(within, 1),
          serve(server, within, 1));
      Path beyond = maker.write(limit + 1);
      Benchmark.report(
          "one second more",
          "%s. %s",
          complaint("analyze", beyond, "--out", "limit-results"),
          complaint("ingest", beyond, "--run", "beyond", "--bootstrap-servers", server.kafka));
    }
    Utils.delete(Path.of("limit-results").toFile());
  }

  private static String complaint(Object... command) {
    Echogram done = Echogram.run(0, Path.of("."), command);
    return (done.out() + done.err())
        .lines()
        .filter(line -> line.contains("beyond 126 years"))
        .findFirst()
        .orElseThrow()
        .strip();
  }

  private static void answers() throws IOException, InterruptedException {
    try (BenchServer server = new BenchServer()) {
      // A row of messages has two names, so 107,000 of them make 2 GiB.
      server.ingest(
          RingTrace.write(Path.of("limit.trace"), 4, 14_000, rank -> "x".repeat(9999) + rank),
          "long",
          112_000);
      Benchmark.report(
          "bytes in an answer",
          "%s. %s",
          ask(server, "long/messages?format=csv&limit=106000", 200),
          ask(server, "long/messages?format=csv&limit=108000", 400));
      // Each tag is an aggregate of 80 bytes.
      int tags = 1_270_000;
      Path events = Path.of("limit.jsonl");
      try (Writer out = Files.newBufferedWriter(events)) {
        for (int tag = 0; tag < tags; tag++) {
          out.write(
              """
          {"type": "send", "time_ns": %1$s, "rank": "a", "peer": "b", "tag": %1$s}
          {"type": "receive", "time_ns": %1$s, "rank": "b", "peer": "a", "tag": %1$s}
          """
                  .formatted(tag));
        }
      }
      server.ingest(events, "tags", tags);
      Benchmark.report(
          "aggregates in an answer",
          "%s. %s. The server: %.0f MB",
          ask(server, "tags/links?format=csv&by=tag&to=1250us", 200),
          ask(server, "tags/links?format=csv&by=tag", 400),
          server.peakMegabytes());
    }
  }

  private static String ask(BenchServer server, String query, int status) throws IOException {
    long start = System.nanoTime();
    HttpResponse<Path> answer =
        server.api.send(
            HttpResponse.BodyHandlers.ofFile(Files.createTempFile(Path.of("."), "answer", "")),
            "GET",
            "/api/v1/runs/" + query);
    double seconds = (System.nanoTime() - start) / 1e9;
    String got =
        answer.statusCode() == 200
            ? String.format(Locale.ROOT, "%,d bytes", Files.size(answer.body()))
            : Files.readString(answer.body());
    Files.delete(answer.body());
    if (answer.statusCode() != status) {
      throw new IllegalStateException(query + " gave " + got);
    }
    return String.format(Locale.ROOT, "`%s`: %s in %.1f s", query, got, seconds);
  }

  private static String call(int rank, String function) {
    return "12 1 2 " + rank + " " + function + " NA\n13 2 2 " + rank + "\n";
  }

  /** A rank that sends to rank-0. */
  private static String sender(int number) {
    return "6 0 %1$s 1 0 rank-%2$s\n12 1 2 %1$s PMPI_Send 8\n15 1 3 0 PTP %1$s %1$s_1_0_1 8\n13 1 2 %1$s\n16 1 3 0 PTP 1 %1$s_1_0_1\n7 2 1 %1$s\n"
        .formatted(number, number - 1);
  }

  private static void around(String what, long below, long above, Maker maker)
      throws IOException, InterruptedException {
    around(what, below, above, maker, 0);
  }

  /**
   * @param messages how many the maker writes below the limit
   */
  private static void around(String what, long below, long above, Maker maker, long messages)
      throws IOException, InterruptedException {
    Path within = maker.write(below);
    Timing analysed = analyse(within, messages);
    try (BenchServer server = new BenchServer()) {
      String served = serve(server, within, messages);
      Path beyond = maker.write(above);
      Benchmark.report(
          what + ", `analyze`",
          "%,d: %s. %,d: %s",
          below,
          analysed,
          above,
          refusal("analyze", beyond, "--out", "limit-results"));
      Benchmark.report(
          what + ", `ingest`",
          "%,d: %s. %,d: %s",
          below,
          served,
          above,
          refusal("ingest", beyond, "--run", "beyond", "--bootstrap-servers", server.kafka));
      Files.delete(beyond);
    }
    Utils.delete(Path.of("limit-results").toFile());
  }

  private static Timing analyse(Path trace, long messages)
      throws IOException, InterruptedException {
    Timing taken = Timing.echogram("analyze", trace, "--out", "limit-results");
    Benchmark.requireWhole(
        new ObjectMapper().readTree(new File("limit-results/summary.json")), messages);
    return taken;
  }

  /** The server must count the messages, and answer for the run. */
  private static String serve(BenchServer server, Path trace, long messages)
      throws IOException, InterruptedException {
    Timing taken = server.ingest(trace, "within", messages);
    for (String table : List.of("ranks", "functions", "links", "findings")) {
      server.api.text(Api.run("within") + "/" + table + "?limit=10");
    }
    return String.format(
        Locale.ROOT, "%s, and %.0f MB in the server", taken, server.peakMegabytes());
  }

  private static String refusal(Object... command) {
    long start = System.nanoTime();
    String said = Echogram.run(2, Path.of("."), command).err().strip();
    return String.format(
        Locale.ROOT, "refused in %.1f s, with \"%s\"", (System.nanoTime() - start) / 1e9, said);
  }

  private static void sources() throws IOException {
    Path events = Path.of("limit.jsonl");
    try (BenchServer server = new BenchServer()) {
      Cluster cluster = new SharedServer(server.api, server.kafka).cluster();
      long start = System.nanoTime();
      for (int number = 0; number < Limits.SOURCES; number++) {
        Source source = new Source("s" + number, Limits.SOURCES);
        Files.writeString(
            events,
"""
{"type": "send", "time_ns": 1, "rank": "r%1$s", "peer": "r%2$s"}
{"type": "receive", "time_ns": 2, "rank": "r%1$s", "peer": "r%3$s"}
"""
                .formatted(
                    number,
                    (number + 1) % Limits.SOURCES,
                    (number + Limits.SOURCES - 1) % Limits.SOURCES));
        try (Publisher publisher = new Publisher(cluster, "sources", source)) {
          Replay.trace(events).asSource(source).read("sources", publisher);
        }
      }
      Benchmark.requireWhole(server.api.awaitEnd("sources"), Limits.SOURCES);
      Benchmark.report(
          "sources",
          "%,d: %.1f s, %.0f MB. One more: %s",
          Limits.SOURCES,
          (System.nanoTime() - start) / 1e9,
          server.peakMegabytes(),
          refusal(
              "ingest",
              "otf2-5",
              "--part",
              "1/" + (Limits.SOURCES + 1),
              "--bootstrap-servers",
              server.kafka));
    }
  }
}
