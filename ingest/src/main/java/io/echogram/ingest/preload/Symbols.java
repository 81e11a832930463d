package io.echogram.ingest.preload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names the code addresses of one program or shared library, with the binutils that come with every
 * C compiler. An address is the file's own: the one in the process, less the file's load bias. Each
 * question costs a round trip to {@code addr2line}, so a caller keeps the answers.
 */
public final class Symbols implements Closeable {
  /**
   * What is known of an address.
   *
   * @param function null if the file's symbols were stripped
   * @param source {@code FILE:LINE} without folders, or null without debug information
   * @param installed whether that file is the system's or a package's, as a header may be
   * @param folder where that file was built, with a slash at its end; empty if that is not known
   */
  public record Place(
      @Nullable String function, @Nullable String source, boolean installed, String folder) {
    public static final Place UNKNOWN = new Place(null, null, false);

    public Place(@Nullable String function, @Nullable String source, boolean installed) {
      this(function, source, installed, "");
    }
  }

  private record Symbol(long size, String name) {}

  /** No code is here. Its echo ends an answer, which has two lines for each inlined function. */
  private static final String END = "0x0";

  private static final Pattern END_ECHO = Pattern.compile("0x0+");
  private static final Pattern SOURCE =
      Pattern.compile("(?!\\?)(.*/)?([^/]+:[1-9]\\d*)( \\(discrim.*)?");
  private static final Pattern C = Pattern.compile(".*\\.c:\\d+");
  private static final Pattern FORTRAN = Pattern.compile("(?i).*\\.f[a-z0-9]{0,3}:\\d+");
  private static final Pattern CODE_SYMBOL =
      Pattern.compile("(\\p{XDigit}+) (\\p{XDigit}+) [TtWwi] ([^@]+).*");

  /** Among names of one function, such as __nanosleep and nanosleep. */
  private static final Comparator<Symbol> PUBLIC_FIRST =
      Comparator.comparing((Symbol symbol) -> symbol.name.startsWith("_"))
          .thenComparingInt(symbol -> symbol.name.length());

  private final Path file;

  /** A batch system sends SIGTERM to every process of a job, which is then still to be read. */
  private static final String DEAF = "trap '' TERM; exec \"$@\"";

  private @Nullable Process addr2line;
  private @Nullable NavigableMap<Long, Symbol> table;

  public Symbols(Path file) {
    this.file = file.toAbsolutePath();
  }

  /**
   * The functions whose text has an instruction: innermost first, and all but the last inlined.
   * Never empty. Separate debug files are found by their link or the build id.
   */
  public List<Place> at(long address) throws IOException {
    if (address <= 0) {
      return List.of(Place.UNKNOWN);
    }
    // For an inlined C++ function without a linkage name, its first answer names the outermost.
    String question = "0x" + Long.toHexString(address) + "\n";
    try {
      Writer questions = addr2line().outputWriter(UTF_8);
      questions.write(question + question + END + "\n");
      questions.flush();
    } catch (IOException e) {
      throw unanswered();
    }
    BufferedReader answers = addr2line().inputReader(UTF_8);
    // Before the first echo, there is only what was said of the previous question's end.
    for (int echoes = 0; echoes < 2; ) {
      echoes += line(answers).startsWith("0x") ? 1 : 0;
    }
    List<Place> frames = new ArrayList<>();
    for (String name = line(answers); !END_ECHO.matcher(name).matches(); name = line(answers)) {
      Matcher source = SOURCE.matcher(line(answers));
      frames.add(
          source.matches() && !name.equals("??")
              ? new Place(
                  SourceNames.of(name, FORTRAN.matcher(source.group(2)).matches()),
                  source.group(2),
                  source.group(1) != null && Installed.holds(source.group(1)),
                  Objects.toString(source.group(1), ""))
              : Place.UNKNOWN);
    }
    Place outermost = frames.remove(frames.size() - 1);
    String name = outermost.function;
    // It would give such a function its parameters at some addresses, and not at others.
    if (name == null
        || !(name.contains("(") || C.matcher(String.valueOf(outermost.source)).matches())) {
      String symbol = symbolAt(address);
      name = symbol != null ? symbol : name;
    }
    frames.add(new Place(name, outermost.source, outermost.installed, outermost.folder));
    return frames;
  }

  @Override
  public void close() {
    if (addr2line != null) {
      addr2line.destroyForcibly();
    }
  }

  private Process addr2line() throws IOException {
    if (addr2line == null) {
      // Its own session keeps the terminal's Ctrl-C away, after which a trace is still read out.
      ProcessBuilder builder =
          new ProcessBuilder(
              "setsid", "sh", "-c", DEAF, "sh", "addr2line", "-afiC", "-e", file.toString());
      builder.environment().remove("DEBUGINFOD_URLS");
      addr2line = builder.redirectError(Redirect.DISCARD).start();
    }
    return addr2line;
  }

  private String line(BufferedReader answers) throws IOException {
    String line = answers.readLine();
    if (line == null) {
      throw unanswered();
    }
    return line;
  }

  private IOException unanswered() {
    return new IOException("addr2line (of binutils) is missing, or cannot read " + file);
  }

  /**
   * The function of the symbol table that covers an address. Without debug information addr2line
   * takes the nearest symbol, though it may end before.
   */
  public @Nullable String symbolAt(long address) throws IOException {
    if (table == null) {
      table = new TreeMap<>();
      for (String which : List.of("-SC", "-SCD")) {
        String listed = Tool.run(List.of("nm", which, "--defined-only", file.toString()), Map.of());
        for (String line : listed.split("\n")) {
          Matcher symbol = CODE_SYMBOL.matcher(line);
          if (symbol.matches()) {
            table.merge(
                Long.parseUnsignedLong(symbol.group(1), 16),
                new Symbol(Long.parseUnsignedLong(symbol.group(2), 16), symbol.group(3)),
                BinaryOperator.minBy(PUBLIC_FIRST));
          }
        }
      }
    }
    Map.Entry<Long, Symbol> before = table.floorEntry(address);
    return before != null && address - before.getKey() < before.getValue().size()
        ? SourceNames.of(before.getValue().name(), true)
        : null;
  }
}
