package io.echogram.ingest.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.echogram.ingest.ListeningSink;
import io.echogram.ingest.ListeningSink.Heard;
import io.echogram.ingest.ListeningSink.Noted;
import io.echogram.ingest.otf.OtfReader;
import io.echogram.ingest.otf2.Otf2Reader;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes, reads and pairs archives for the tests of both formats. */
public final class Archives {
  public record Message(
      String sender, String receiver, long tag, long bytes, long sent, long received) {}

  private Archives() {}

  static Optional<TraceReader> recognise(Path path) {
    return OtfReader.recognise(path, Part.WHOLE).or(() -> Otf2Reader.recognise(path, Part.WHOLE));
  }

  static TraceReader open(Path path) {
    return recognise(path).orElseThrow();
  }

  public static ListeningSink read(Path path) throws IOException {
    ListeningSink sink = new ListeningSink();
    try (TraceReader reader = open(path)) {
      reader.read(sink);
    }
    return sink;
  }

  /** Compiles a writer into {@code folder}, and gives the archive that it writes there. */
  public static Path write(Path folder, String program, String... arguments) throws Exception {
    boolean otf2 = program.contains("otf2");
    Path header = Path.of("/usr/include", otf2 ? "otf2/otf2.h" : "open-trace-format/otf.h");
    Fixtures.requireTool("gcc");
    assumeTrue(Files.exists(header), "needs the format's library: " + header);
    Path source =
        program.endsWith("_cases")
            ? Fixtures.ROOT.resolve("ingest/src/test/resources/writers/" + program + ".c")
            : Fixtures.sample("programs/" + program + ".c");
    String library = otf2 ? "-lopen-trace-format2" : "-lopen-trace-format";
    String include = "-I/usr/include/open-trace-format";
    Fixtures.run(folder, "gcc", "-o", program, include, "" + source.toAbsolutePath(), library);
    Path archive = Files.createDirectory(folder.resolve("archive"));
    List<String> command = new ArrayList<>(List.of("./" + program, "archive"));
    command.addAll(List.of(arguments));
    Fixtures.run(folder, command.toArray(String[]::new));
    return archive;
  }

  public static Path copy(Path archive, Path into) throws IOException {
    try (Stream<Path> files = Files.walk(archive)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = into.resolve(archive.relativize(file).toString());
        Files.createDirectories(copy.getParent());
        Files.write(copy, Files.readAllBytes(file));
      }
    }
    return into;
  }

  /** The anomalies other than the note on skipped records. */
  public static List<Noted> oddities(ListeningSink sink) {
    return sink.anomalies.stream().filter(noted -> !noted.kind().equals("skipped_record")).toList();
  }

  /** Pairs the k-th send of each channel with its k-th receive. */
  public static List<Message> messages(ListeningSink sink) {
    Map<List<Number>, Queue<Heard>> waiting = new HashMap<>();
    List<Message> messages = new ArrayList<>();
    for (Heard end : sink.ends) {
      int from = end.send ? end.container : end.peer;
      int to = end.send ? end.peer : end.container;
      Queue<Heard> queue =
          waiting.computeIfAbsent(
              List.of(from, to, end.communicator, end.tag), key -> new ArrayDeque<>());
      if (queue.isEmpty() || queue.peek().send == end.send) {
        queue.add(end);
        continue;
      }
      Heard send = end.send ? end : queue.remove();
      Heard receive = end.send ? queue.remove() : end;
      String sender = sink.containers.get(from);
      String receiver = sink.containers.get(to);
      messages.add(new Message(sender, receiver, end.tag, send.bytes, send.time, receive.time));
    }
    return messages;
  }

  public static void assertLinks(ListeningSink sink, Path table) throws IOException {
    Map<String, List<Message>> links =
        messages(sink).stream().collect(Collectors.groupingBy(m -> m.sender + "," + m.receiver));
    List<String[]> rows =
        Files.readAllLines(table).stream().skip(1).map(r -> r.split(",")).toList();
    assertThat(links).hasSameSizeAs(rows);
    for (String[] row : rows) {
      List<Message> link = links.get(row[0] + "," + row[1]);
      assertThat(link).hasSize(Integer.parseInt(row[2]));
      assertThat(link.stream().mapToLong(Message::bytes).sum()).isEqualTo(Long.parseLong(row[3]));
      LongSummaryStatistics ns =
          link.stream().mapToLong(m -> m.received - m.sent).summaryStatistics();
      double[] latencies = {(double) ns.getMin(), ns.getAverage(), (double) ns.getMax()};
      for (int i = 0; i < latencies.length; i++) {
        assertThat(latencies[i]).isCloseTo(Double.parseDouble(row[4 + i]) * 1e9, within(2.0));
      }
    }
  }
}
