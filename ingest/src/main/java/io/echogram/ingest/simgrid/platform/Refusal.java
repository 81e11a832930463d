package io.echogram.ingest.simgrid.platform;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.PlainText;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A cause without a position. Whoever catches it knows the file and the line. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String cause) {
    super(cause, null, false, false);
  }

  /** Text from the input, short enough and plain enough for a message of one line. */
  static String quote(String text) {
    String shown = text.length() > 100 ? text.substring(0, 100) + "..." : text;
    return "'" + PlainText.of(shown) + "'";
  }

  static BadInputException unreadable(Path file, IOException e) {
    String cause = e.getMessage();
    if (e instanceof NoSuchFileException) {
      cause = "no such file";
    } else if (e instanceof AccessDeniedException) {
      cause = "permission denied";
    }
    return new BadInputException(file + ": " + cause, e);
  }
}
