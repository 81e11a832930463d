package io.echogram.ingest.collector;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.echogram.ingest.preload.ProcessTree;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;

/**
 * What record, watch and check note in a folder about the command that they run. Ranks cannot tell
 * whether their job script will start another launch, or who has killed them.
 *
 * @param file it is only appended to. The launcher adds the line {@code status=N} at the end
 */
public record JobStatus(Path file) {
  static final String FILE = "job.properties";
  private static final String VERSION = "1";

  /** A process's start is reckoned from the time of day, which may have been set since. */
  private static final long SAME_START_SECONDS = 5;

  public static JobStatus of(Folder folder) {
    return new JobStatus(folder.root().resolve(FILE));
  }

  public void noteStart(ProcessHandle command) {
    append(
        "version=" + VERSION,
        "machine=" + Machine.ID,
        "pid=" + command.pid(),
        "started=" + startOf(command));
  }

  /** Why check ends a job. */
  public enum End {
    DEADLOCK("ended_by_check"),
    TIME_LIMIT("ended_at_time_limit");

    private final String key;

    End(String key) {
      this.key = key;
    }
  }

  /** Says that check is about to end the launches that are running. */
  public void noteEnd(End why) {
    append(
        why.key
            + "="
            + Launch.in(file.resolveSibling("")).stream()
                .filter(
                    launch -> launch.folder().firstHeaders().stream().anyMatch(FileHeader::mayRun))
                .map(launch -> Integer.toString(launch.number()))
                .collect(Collectors.joining(",")));
  }

  boolean wasEnded(End why, Folder launch) {
    return List.of(read().getProperty(why.key, "").split(","))
        .contains(Integer.toString(launch.number()));
  }

  /** Whether the command is known to have ended. */
  public boolean hasEnded() {
    return read().containsKey("status");
  }

  /** Whether the command runs on this machine now. */
  boolean runsHere() {
    Properties known = read();
    try {
      long started = Long.parseLong(known.getProperty("started", ""));
      return isOpen(known)
          && Machine.ID.equals(known.getProperty("machine"))
          && ProcessHandle.of(Long.parseLong(known.getProperty("pid", "")))
              .filter(ProcessTree::isRunning)
              .filter(process -> Math.abs(startOf(process) - started) <= SAME_START_SECONDS)
              .isPresent();
    } catch (NumberFormatException notStarted) {
      return false;
    }
  }

  /** Whether the command may yet start a launch. One on another machine may until it says not. */
  public boolean mayGoOn() {
    Properties known = read();
    return isOpen(known) && (!Machine.ID.equals(known.getProperty("machine")) || runsHere());
  }

  private static boolean isOpen(Properties known) {
    return VERSION.equals(known.getProperty("version")) && !known.containsKey("status");
  }

  private static long startOf(ProcessHandle process) {
    return process.info().startInstant().map(Instant::getEpochSecond).orElse(0L);
  }

  private Properties read() {
    Properties known = new Properties();
    try (Reader in = Files.newBufferedReader(file)) {
      known.load(in);
    } catch (IOException | IllegalArgumentException nothingKnown) {
      // A folder from 'record --env' has no such file.
    }
    return known;
  }

  private void append(String... lines) {
    try {
      Files.write(file, List.of(lines), CREATE, APPEND);
    } catch (IOException fullDisk) {
      // Readers then say that they cannot tell how the job ended.
    }
  }
}
