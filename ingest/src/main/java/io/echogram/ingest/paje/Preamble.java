package io.echogram.ingest.paje;

import io.echogram.schemas.BadInputException;
import java.io.IOException;

/**
 * What the comments before the header say; empty where they do not.
 *
 * @param creator the program that wrote the trace
 * @param command the command line of a simulation
 */
record Preamble(String creator, String command) {
  private static final String GENERATED = "This file was generated using ";

  /** Reads up to the first event definition, and refuses input that has none there. */
  static Preamble read(String name, PajeLines lines, Header header) throws IOException {
    String creator = "";
    String command = "";
    boolean comments = false;
    while (lines.advance()) {
      if (lines.fields == 0) {
        continue;
      }
      if (header.atDefinition()) {
        return new Preamble(creator, command);
      }
      String line = lines.line().strip();
      if (lines.first() != '#' || line.indexOf(0) >= 0) {
        throw lines.refusal(whyNotPaje(lines));
      }
      comments = true;
      String comment = line.substring(1).strip();
      if (comment.startsWith(GENERATED)) {
        creator = comment.substring(GENERATED.length());
      } else if (comment.startsWith("POTI_GIT_VERSION")) {
        creator = "Poti";
      } else if (comment.startsWith("[") && comment.endsWith("]")) {
        command = comment.substring(1, comment.length() - 1).strip();
      }
    }
    throw new BadInputException(
        name + (comments ? ": not a Paje trace: it holds only comments" : ": the trace is empty"));
  }

  private static String whyNotPaje(PajeLines lines) {
    if (lines.startsWith(0xFF, 0xFE)
        || lines.startsWith(0xFE, 0xFF)
        || lines.line().matches("(?s)\0?[#%]\0[^\0]\0.*")) {
      return "the text is UTF-16; save it as UTF-8";
    }
    if (lines.startsWith(0x1F, 0x8B)) {
      return "the data is compressed with gzip; pass it through zcat, or name the file";
    }
    if (lines.line().chars().anyMatch(c -> (c < ' ' && c != '\t') || c == '\uFFFD')) {
      return "not a Paje trace: it holds binary data";
    }
    return "not a Paje trace: expected %EventDef, found " + lines.quotedLine();
  }
}
