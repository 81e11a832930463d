package io.echogram.ingest.collector;

import io.echogram.schemas.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * Bounds a launch's folder under --keep. The collector then writes each thread's records in
 * segments, and the follower that --keep belongs to removes those that it has read, once they no
 * longer fit. From then on the folder cannot be read from its start.
 */
public final class Segments {
  private static final String FOLDER = "segments";
  private static final String SETTINGS = "keep.properties";
  private static final String DROPPED = "dropped";
  private static final String VERSION = "1";

  private final Folder launch;
  private final List<Path> passed = new ArrayList<>();
  private long room;

  private Segments(Folder launch, long room) {
    this.launch = launch;
    this.room = room;
  }

  /**
   * Has the followers of a run bound a job's folder.
   *
   * @param run that of the first launch
   * @param bytes for each launch
   */
  public static void bound(Folder job, String run, long bytes) throws IOException {
    Properties settings = new Properties();
    settings.putAll(Map.of("version", VERSION, "run", run, "bytes", Long.toString(bytes)));
    try (OutputStream out = Files.newOutputStream(job.path().resolve(SETTINGS))) {
      settings.store(out, null);
    }
  }

  /** Whether records of a launch have been removed. */
  public static boolean areDropped(Folder launch) {
    return Files.exists(launch.path().resolve(DROPPED));
  }

  static BadInputException refusal(Folder launch) {
    return new BadInputException(
        launch.path()
            + ": --keep has removed its older records, so it cannot be read from its start. After watch, ask the server for the run with --server. After record, analyze shows what was kept");
  }

  /** For a reader that removes nothing. */
  static Segments kept(Folder launch) {
    return new Segments(launch, Long.MAX_VALUE);
  }

  /** Where a file goes on at an offset. */
  static Path at(Path first, long offset) {
    return first.resolveSibling(FOLDER).resolve(first.getFileName() + "." + offset);
  }

  /**
   * @param share the part of the launch's ranks that the follower has
   */
  static Segments of(Folder launch, String run, double share) throws IOException {
    Properties settings = new Properties();
    Path file = launch.root().resolve(SETTINGS);
    if (Files.exists(file)) {
      try (InputStream in = Files.newInputStream(file)) {
        settings.load(in);
      }
    }
    String bytes = settings.getProperty("bytes", "");
    boolean own =
        VERSION.equals(settings.getProperty("version"))
            && bytes.matches("\\d{1,18}")
            && run.equals(Launch.runName(settings.getProperty("run", ""), launch.number()));
    return new Segments(
        launch, own ? (long) (share * (double) Long.parseLong(bytes)) : Long.MAX_VALUE);
  }

  boolean isFull() {
    return room < 0;
  }

  /** Counts what the follower has read or noted. */
  void count(long bytes) {
    boolean wasFull = isFull();
    room -= bytes;
    try {
      if (isFull() && !wasFull) {
        Files.write(launch.path().resolve(DROPPED), new byte[0]);
      }
      while (isFull() && !passed.isEmpty()) {
        Files.deleteIfExists(passed.remove(passed.size() - 1));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Takes note of a segment that has been read to its end. A first one has the header, and stays.
   */
  void passed(Path segment, long bytes, boolean first) {
    if (!first) {
      passed.add(segment);
    }
    count(bytes);
  }
}
