package io.echogram.ingest.preload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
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
   */
  public record Place(@Nullable String function, @Nullable String source) {
    public static final Place UNKNOWN = new Place(null, null);
  }

  private record Symbol(long size, String name) {}

  /** No code is here. Its echo ends an answer, which has two lines for each inlined function. */
  private static final String END = "0x0";

  private static final Pattern END_ECHO = Pattern.compile("0x0+");
  private static final Pattern SOURCE = Pattern.compile("([^?].*:[1-9]\\d*)( \\(discrim.*)?");
  private static final Pattern CODE_SYMBOL =
      Pattern.compile("(\\p{XDigit}+) (\\p{XDigit}+) [TtWwi] ([^@]+).*");

  private final Path file;
  private final Process addr2line;
  private final Writer questions;
  private final BufferedReader answers;
  private @Nullable NavigableMap<Long, Symbol> table;

  public Symbols(Path file) throws IOException {
    this.file = file.toAbsolutePath();
    // Its own session keeps the terminal's Ctrl-C away, after which a trace is still read out.
    ProcessBuilder builder =
        new ProcessBuilder("setsid", "addr2line", "-afiCs", "-e", this.file.toString());
    builder.environment().remove("DEBUGINFOD_URLS");
    addr2line = builder.redirectError(Redirect.DISCARD).start();
    questions = addr2line.outputWriter(UTF_8);
    answers = addr2line.inputReader(UTF_8);
  }

  /** The call that returns to this address, in the function whose text has it, even if inlined. */
  public Place call(long returnAddress) throws IOException {
    return frames(returnAddress - 1).get(0);
  }

  /** The function that begins at this address. */
  public Place function(long entry) throws IOException {
    List<Place> frames = frames(entry);
    return frames.get(frames.size() - 1);
  }

  @Override
  public void close() {
    addr2line.destroy();
  }

  /** Innermost first; never empty. */
  private List<Place> frames(long address) throws IOException {
    if (address <= 0) {
      return List.of(Place.UNKNOWN);
    }
    try {
      questions.write("0x" + Long.toHexString(address) + "\n" + END + "\n");
      questions.flush();
    } catch (IOException e) {
      throw unanswered();
    }
    // Up to this address's echo, there is only what was said of the previous question's end.
    String skipped = line();
    while (!skipped.startsWith("0x")) {
      skipped = line();
    }
    List<Place> frames = new ArrayList<>();
    for (String name = line(); !END_ECHO.matcher(name).matches(); name = line()) {
      Matcher source = SOURCE.matcher(line());
      frames.add(
          source.matches() && !name.equals("??")
              ? new Place(withoutParameters(name), source.group(1))
              : new Place(covering(address), null));
    }
    return frames;
  }

  private String line() throws IOException {
    String line = answers.readLine();
    if (line == null) {
      throw unanswered();
    }
    return line;
  }

  private IOException unanswered() {
    return new IOException("addr2line (of binutils) is missing, or cannot read " + file);
  }

  /** Without debug information addr2line takes the nearest symbol, though it may end before. */
  private @Nullable String covering(long address) throws IOException {
    if (table == null) {
      table = new TreeMap<>();
      for (String which : List.of("-SC", "-SCD")) {
        String listed = Tool.run(List.of("nm", which, "--defined-only", file.toString()), Map.of());
        for (String line : listed.split("\n")) {
          Matcher symbol = CODE_SYMBOL.matcher(line);
          if (symbol.matches()) {
            table.putIfAbsent(
                Long.parseUnsignedLong(symbol.group(1), 16),
                new Symbol(Long.parseUnsignedLong(symbol.group(2), 16), symbol.group(3)));
          }
        }
      }
    }
    Map.Entry<Long, Symbol> before = table.floorEntry(address);
    return before != null && address - before.getKey() < before.getValue().size()
        ? withoutParameters(before.getValue().name())
        : null;
  }

  /** {@code Grid::step(int) const} and the compiler's {@code step.part.0} are both just names. */
  public static String withoutParameters(String name) {
    int depth = 0;
    for (int i = name.lastIndexOf(')'); i > 0; i--) {
      depth += name.charAt(i) == ')' ? 1 : name.charAt(i) == '(' ? -1 : 0;
      if (depth == 0) {
        return name.startsWith("(anonymous namespace)", i) ? name : name.substring(0, i);
      }
    }
    return name.replaceFirst("(?<=.)\\.(part|isra|constprop|cold|lto_priv)\\b.*", "");
  }
}
