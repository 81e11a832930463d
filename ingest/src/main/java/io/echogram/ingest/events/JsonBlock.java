package io.echogram.ingest.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.echogram.schemas.anomaly.Anomaly;
import io.echogram.schemas.anomaly.InputAnomalies;
import io.echogram.schemas.anomaly.PajeAnomalies;
import io.echogram.schemas.avro.InputEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Some lines of JSON, which any thread can parse. */
final class JsonBlock {
  /** What a line has to tell. */
  sealed interface Entry {
    long line();
  }

  record Event(long line, InputEvent event) implements Entry {}

  record Problem(long line, Anomaly kind, String detail) implements Entry {}

  /** A time that is no whole number, as it is written. */
  record Fraction(long line, String time) implements Entry {}

  record Line(long number, int from, int to, boolean ascii) {}

  /** Where the parser's messages go on to name its own settings and positions. */
  private static final Pattern PARSERS_OWN =
      Pattern.compile(
          "(?s)(?: \\((?:start marker|for \\w+ starting) at |: enable `| \\(not recognized as| \\(consider enabling).*|, from `[^`]*`");

  private final List<Entry> entries = new ArrayList<>();
  private final JsonEventParser parser =
      new JsonEventParser(
          field -> note(InputAnomalies.UNKNOWN_FIELD, "no event has the field '" + field + "'"),
          time -> entries.add(new Fraction(this.number, time)));
  private long number;

  private JsonBlock() {}

  static List<Entry> parse(byte[] bytes, List<Line> lines) {
    JsonBlock block = new JsonBlock();
    for (Line line : lines) {
      block.number = line.number;
      if (line.ascii) {
        block.parse(bytes, line.from, line.to);
      } else {
        block.parse(new String(bytes, line.from, line.to - line.from, UTF_8));
      }
    }
    return block.entries;
  }

  private void parse(String line) {
    if (line.indexOf('\uFFFD') >= 0) {
      note(PajeAnomalies.NOT_UTF8, "the line is not UTF-8");
    }
    // Files that were joined have a byte order mark wherever one of them began.
    byte[] valid = line.substring(line.startsWith("\uFEFF") ? 1 : 0).strip().getBytes(UTF_8);
    parse(valid, 0, valid.length);
  }

  private void parse(byte[] bytes, int from, int to) {
    while (to > from && Character.isWhitespace(bytes[to - 1])) {
      to--;
    }
    try {
      if (to > from) {
        entries.add(new Event(number, parser.parse(bytes, from, to)));
      }
    } catch (JsonProcessingException e) {
      note(
          PajeAnomalies.DAMAGED_LINE, PARSERS_OWN.matcher(e.getOriginalMessage()).replaceFirst(""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void note(Anomaly kind, String detail) {
    entries.add(new Problem(number, kind, detail));
  }
}
