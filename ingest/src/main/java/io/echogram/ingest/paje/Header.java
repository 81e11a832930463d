package io.echogram.ingest.paje;

import io.echogram.ingest.text.BadLine;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The lines that start with a percent sign, wherever they come, and the layouts they define. */
final class Header {
  private static final int MOST_EVENTS = 10_000;
  private static final int LONGEST_WORD = 64;
  private static final Map<String, String> OTHER_SPELLINGS =
      Map.of(
          "containertype", "type",
          "entitytype", "type",
          "sourcecontainer", "startcontainer",
          "destcontainer", "endcontainer",
          "fname", "filename",
          "lnumber", "linenumber");

  private final PajeLines lines;
  private final NameTable<FieldLayout> layouts = new NameTable<>();
  private final List<String> fields = new ArrayList<>();
  private @Nullable EventKind open;
  private String number = "";
  private int events;

  Header(PajeLines lines) {
    this.lines = lines;
  }

  /** The words after the percent sign, which may or may not be followed by a blank. */
  private List<String> words() {
    List<String> words = new ArrayList<>();
    for (int field = 0; field < Math.min(lines.fields, 4); field++) {
      String word = lines.text(field).substring(field == 0 ? 1 : 0);
      if (!word.isEmpty()) {
        words.add(word.substring(0, Math.min(word.length(), LONGEST_WORD)));
      }
    }
    return words;
  }

  boolean atDefinition() {
    if (lines.first() != '%') {
      return false;
    }
    List<String> words = words();
    return !words.isEmpty() && words.get(0).equalsIgnoreCase("EventDef");
  }

  boolean withinDefinition() {
    return open != null;
  }

  void readLine() {
    List<String> words = words();
    if (words.isEmpty()) {
      return;
    }
    String first = words.get(0).toLowerCase(Locale.ROOT);
    EventKind kind = open;
    if (first.equals("eventdef")) {
      begin(words);
    } else if (kind == null) {
      throw new BadLine(lines.quotedLine() + " is outside any %EventDef");
    } else if (first.equals("endeventdef")) {
      end(kind);
    } else if (fields.size() + 1 == PajeLines.MAX_FIELDS) {
      throw lines.refusal("an event has more than the limit of " + fields.size() + " fields");
    } else {
      fields.add(OTHER_SPELLINGS.getOrDefault(first, first));
    }
  }

  private void begin(List<String> words) {
    boolean unclosed = open != null;
    open = null;
    if (words.size() < 3) {
      throw new BadLine("the definition needs an event's name and its number");
    }
    if (++events > MOST_EVENTS) {
      throw lines.refusal("the header defines more than the limit of " + MOST_EVENTS + " events");
    }
    open = EventKind.named(words.get(1));
    number = words.get(2);
    fields.clear();
    if (unclosed) {
      throw new BadLine("the definition before this one is not ended");
    }
  }

  private void end(EventKind kind) {
    open = null;
    for (String field : kind.required()) {
      if (!fields.contains(field)) {
        throw new BadLine("this definition lacks the field '" + field + "'");
      }
    }
    layouts.put(number, new FieldLayout(kind, fields));
  }

  /** The layout of the current line, which has every field that its event needs. */
  FieldLayout layout() {
    FieldLayout layout = layouts.get(lines, 0);
    if (layout == null) {
      throw new BadLine("the header defines no event for " + lines.quotedLine());
    }
    if (lines.openQuote) {
      throw new BadLine("a quote is not closed in " + lines.quotedLine());
    }
    if (lines.fields < (lines.unterminated ? layout.declared : layout.needed)) {
      throw new BadLine("fields are missing from " + lines.quotedLine());
    }
    return layout;
  }
}
