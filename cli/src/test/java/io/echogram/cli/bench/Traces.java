package io.echogram.cli.bench;

import java.io.BufferedReader;
import java.io.CharArrayWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The benchmark's traces. Those that SimGrid would need hours for are written in its format. */
final class Traces {
  static final Path HALO = Path.of("halo.trace");
  static final long HALO_MESSAGES = 64 * 6 * 2600;
  static final int MANY_RANKS = 1024;

  interface Content {
    void write(Writer out) throws IOException;
  }

  private Traces() {}

  /** The halo trace ten times over. */
  static Path tenfold() throws IOException {
    return made("tenfold.trace", out -> repeat(10, out));
  }

  /**
   * Writes the halo trace up to a hundred times over, each copy a second later than the one before.
   */
  static void repeat(int copies, Writer out) throws IOException {
    writeCopy("0", true, false, out);
    CharArrayWriter middle = new CharArrayWriter();
    writeCopy("##", false, false, middle);
    char[] text = middle.toCharArray();
    int[] seconds =
        IntStream.range(1, text.length)
            .filter(at -> text[at] == '#' && text[at - 1] == '#')
            .toArray();
    for (int copy = 1; copy < copies - 1; copy++) {
      for (int at : seconds) {
        text[at - 1] = (char) ('0' + copy / 10);
        text[at] = (char) ('0' + copy % 10);
      }
      out.write(text);
    }
    writeCopy("" + (copies - 1), false, true, out);
  }

  /** Every rank sends to every rank before any receives: a million links, all waiting at once. */
  static Path allToAll() throws IOException {
    return made(
        "all-to-all.trace",
        out -> {
          out.write(start(MANY_RANKS));
          for (int step = 0; step < 2 * MANY_RANKS; step++) {
            long time = step * 1000L;
            for (int rank = 1; rank <= MANY_RANKS; rank++) {
              int to = (rank + step) % MANY_RANKS + 1;
              out.write(step < MANY_RANKS ? send(time, rank, to) : receive(time, rank, to));
            }
          }
          out.write(end(2000L * MANY_RANKS, MANY_RANKS));
        });
  }

  /** SimGrid's header, and some ranks. */
  static String start(int ranks) throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<String> lines = Files.lines(HALO)) {
      lines
          .takeWhile(line -> !line.startsWith("6 "))
          .forEach(line -> text.append(line).append('\n'));
    }
    for (int rank = 1; rank <= ranks; rank++) {
      text.append("6 0 ").append(rank).append(" 1 0 \"rank-").append(rank - 1).append("\"\n");
    }
    return text + "5 6 2 PMPI_Send \"0 0 1\"\n5 7 2 PMPI_Recv \"1 0 0\"\n";
  }

  static String send(long nanos, int from, int to) {
    String at = seconds(nanos);
    return "12 "
        + at
        + " 2 "
        + from
        + " 6 1024\n15 "
        + at
        + " 3 0 PTP "
        + from
        + " "
        + from
        + "_"
        + to
        + "_0_1 1024\n13 "
        + at
        + " 2 "
        + from
        + "\n";
  }

  static String receive(long nanos, int from, int to) {
    String at = seconds(nanos + 500);
    return "12 "
        + seconds(nanos)
        + " 2 "
        + to
        + " 7 1024\n16 "
        + at
        + " 3 0 PTP "
        + to
        + " "
        + from
        + "_"
        + to
        + "_0_1\n13 "
        + at
        + " 2 "
        + to
        + "\n";
  }

  static String end(long nanos, int ranks) {
    StringBuilder text = new StringBuilder();
    for (int rank = 1; rank <= ranks; rank++) {
      text.append("7 ").append(seconds(nanos)).append(" 1 ").append(rank).append('\n');
    }
    return text.toString();
  }

  static String seconds(long nanos) {
    return nanos / 1_000_000_000
        + "."
        + Long.toString(1_000_000_000 + nanos % 1_000_000_000).substring(1);
  }

  private static void writeCopy(String second, boolean first, boolean last, Writer out)
      throws IOException {
    String finalize = "";
    Set<String> finalizing = new HashSet<>();
    try (BufferedReader in = Files.newBufferedReader(HALO)) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        boolean event = line.startsWith("7 ") || (line.startsWith("1") && line.charAt(1) != ' ');
        if (!event) {
          finalize = line.contains("PMPI_Finalize") ? " " + line.split(" ")[1] + " NA" : finalize;
          out.write(first ? line + "\n" : "");
          continue;
        }
        if (!last && !finalize.isEmpty()) {
          String rank = line.split(" ")[3];
          if (line.startsWith("12 ") && line.endsWith(finalize)) {
            finalizing.add(rank);
          }
          if (line.startsWith("7 ")
              || (finalizing.contains(rank) && !line.startsWith("15") && !line.startsWith("16"))) {
            continue;
          }
        }
        // The run is shorter than a second, so its times begin with the one digit to replace.
        int time = line.indexOf(' ') + 1;
        out.append(line, 0, time).append(second).append(line, time + 1, line.length()).append('\n');
      }
    }
  }

  static Path made(String name, Content content) throws IOException {
    Path file = Path.of(name);
    if (!Files.exists(file)) {
      Path part = Path.of(name + ".part");
      try (Writer out = Files.newBufferedWriter(part)) {
        content.write(out);
      }
      Files.move(part, file);
    }
    return file;
  }
}
