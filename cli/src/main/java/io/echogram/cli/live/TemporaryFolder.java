package io.echogram.cli.live;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Utils;

/** A private folder for a job's trace that nobody has asked to keep. */
public final class TemporaryFolder {
  private static final int TRIES = 5;

  private TemporaryFolder() {}

  /** It is deleted when the process exits. */
  public static Path create() {
    try {
      Path folder = Files.createTempDirectory("echogram-");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(new IOException("cannot make a temporary folder", e));
    }
  }

  private static void delete(Path folder) {
    for (int tries = 1; Files.exists(folder) && tries <= TRIES; tries++) {
      try {
        Utils.delete(folder.toFile());
      } catch (IOException e) {
        // A job that is still running can add files meanwhile.
        if (tries == TRIES) {
          Watch.say("Could not delete the temporary folder " + folder + ".");
        }
      }
    }
  }
}
