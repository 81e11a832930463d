package io.echogram.ingest.paraver;

import io.echogram.ingest.archive.Allowance;
import io.echogram.ingest.text.Lines;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.anomaly.PajeAnomalies;
import io.echogram.schemas.anomaly.ParaverAnomalies;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that stand beside a .prv: of states and events in the .pcf, of nodes and threads in the
 * .row.
 */
final class Labels {
  /**
   * @param values shared by the types that the file lists together
   */
  record Type(String name, boolean counter, Map<Long, String> values) {}

  private static final Pattern ENTRY = Pattern.compile("(-?\\d{1,18})(?:\\s++(.*))?");
  private static final String COUNTER_COLOUR = "7";
  private static final long COUNTER_SET = 41_999_999;

  private final Map<Long, Type> types = new HashMap<>();
  private final Map<Long, String> states = new HashMap<>();
  private final List<String> nodes = new ArrayList<>();
  private final List<String> threads = new ArrayList<>();
  private final TraceSink sink;
  private final Allowance allowance;
  private Map<Long, String> values = new HashMap<>();
  private String section = "";

  Labels(String trace, ParaverReader.Opener opener, Allowance allowance, TraceSink sink) {
    this.sink = sink;
    this.allowance = allowance;
    String stem = trace.replaceFirst("(?i)\\.gz$", "").replaceFirst("(?i)\\.prv$", "");
    Optional<Path> pcf = beside(stem, ".pcf");
    pcf.ifPresent(file -> read(file, opener, this::readPcf));
    if (types.isEmpty() && states.isEmpty()) {
      sink.anomaly(
          ParaverAnomalies.MISSING_LABELS,
          pcf.map(Path::toString).orElse(stem + ".pcf"),
          pcf.isEmpty() ? "the .pcf file is missing" : "the .pcf file names no state and no event");
    }
    section = "";
    beside(stem, ".row").ifPresent(file -> read(file, opener, this::readRow));
  }

  @Nullable Type type(long type) {
    return types.get(type);
  }

  @Nullable String value(long type, long value) {
    Type known = types.get(type);
    return known == null ? null : known.values.get(value);
  }

  String state(long state) {
    return states.getOrDefault(state, Extrae.state(state));
  }

  /** Counted from 1. */
  String node(int node) {
    return node <= nodes.size() ? nodes.get(node - 1) : "node " + node;
  }

  /** The name of a GPU's stream, which Extrae lists as a thread; null for a real thread. */
  @Nullable String stream(int thread) {
    return thread < threads.size() && threads.get(thread).matches("(?i)(CUDA|HIP|OpenCL|GPU).*")
        ? threads.get(thread)
        : null;
  }

  private static Optional<Path> beside(String stem, String suffix) {
    return Stream.of(suffix, suffix.toUpperCase(Locale.ROOT), suffix + ".gz")
        .map(each -> Path.of(stem + each))
        .filter(Files::isRegularFile)
        .findFirst();
  }

  private void read(Path file, ParaverReader.Opener opener, Consumer<String> reader) {
    try (InputStream in = opener.open(file)) {
      Lines lines = new Lines(file.toString(), in, "a file of Paraver's");
      while (lines.advance()) {
        String line = lines.line().strip();
        if (line.indexOf('\0') >= 0) {
          throw new IOException("it is UTF-16 or binary; save it as UTF-8");
        } else if (line.indexOf('\uFFFD') >= 0) {
          sink.anomaly(PajeAnomalies.NOT_UTF8, lines.position(), "the line is not UTF-8");
        }
        if (!line.isEmpty() && !line.startsWith("#")) {
          reader.accept(line);
        }
      }
    } catch (IOException e) {
      sink.anomaly(
          ParaverAnomalies.MISSING_LABELS, file.toString(), "it cannot be read: " + e.getMessage());
    }
  }

  private void readPcf(String line) {
    Matcher entry = ENTRY.matcher(line);
    if (!entry.matches()) {
      if (Character.isLetter(line.charAt(0)) && !line.matches("(?i)PRECISION\\b.*")) {
        section = line.toUpperCase(Locale.ROOT);
        values = section.equals("EVENT_TYPE") ? new HashMap<>() : values;
      }
    } else if (entry.group(2) != null) {
      allowance.spend(line.length());
      switch (section) {
        case "STATES" -> states.put(Long.valueOf(entry.group(1)), entry.group(2));
        case "VALUES" -> values.put(Long.valueOf(entry.group(1)), entry.group(2));
        case "EVENT_TYPE" -> readType(entry.group(1), ENTRY.matcher(entry.group(2)));
        default -> {}
      }
    }
  }

  private void readType(String colour, Matcher rest) {
    if (rest.matches()) {
      long type = Long.parseLong(rest.group(1));
      String name = rest.group(2) == null ? "event " + type : rest.group(2);
      types.put(type, new Type(name, colour.equals(COUNTER_COLOUR) && type != COUNTER_SET, values));
    }
  }

  private void readRow(String line) {
    if (line.matches("(?i)LEVEL\\s+\\w+\\s+SIZE\\s+\\d+")) {
      section = line.split("\\s+", 3)[1].toUpperCase(Locale.ROOT);
    } else if (section.equals("NODE") || section.equals("THREAD")) {
      allowance.spend(line.length());
      (section.equals("NODE") ? nodes : threads).add(line);
    }
  }
}
