package io.echogram.cli;

import io.echogram.cli.broker.FatalErrors;
import io.echogram.ingest.preload.Supervisor;
import io.echogram.schemas.BadInputException;
import io.echogram.server.report.Words;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.concurrent.CompletionException;

/** Turns a failure into one line for the user, and an exit status. */
final class Failures {
  static final int BAD_INPUT = 2;
  private static final int FAILED = 3;

  private Failures() {}

  /** Prints the line, and gives the status. */
  static int say(Throwable failure) {
    if (!(failure instanceof BadInputException)) {
      FatalErrors.stopIfUnwritable();
    }
    Throwable shown = failure;
    while ((shown instanceof CompletionException || shown instanceof UncheckedIOException)
        && shown.getCause() != null) {
      shown = shown.getCause();
    }
    Throwable root = shown;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String message = describe(shown);
    boolean refusal = shown instanceof BadInputException;
    if (!refusal && !message.contains(describe(root))) {
      message += ": " + describe(root);
    }
    Supervisor.sayFailure(Words.plain(message), refusal);
    return refusal ? BAD_INPUT : FAILED;
  }

  private static String describe(Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      return "out of memory: give Java more, as in ECHOGRAM_JAVA_OPTS=-Xmx8g";
    }
    return failure.getMessage() == null || failure instanceof FileSystemException
        ? failure.toString()
        : failure.getMessage();
  }
}
