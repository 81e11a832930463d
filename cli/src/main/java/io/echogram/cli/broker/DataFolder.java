package io.echogram.cli.broker;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** The folder in which a server keeps its runs, locked for as long as this is open. */
public final class DataFolder implements AutoCloseable {
  private static final String VERSION = "3";

  /** These are opened as they are. The new number keeps their releases from what is added. */
  private static final Set<String> EARLIER = Set.of("1", "2");

  private final Path folder;
  private final FileChannel lock;

  private DataFolder(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  public static DataFolder open(Path named) {
    Path folder = named.toAbsolutePath().normalize();
    if (folder.toString().contains(",")) {
      throw new BadInputException(
          folder
              + ": Kafka cannot use a folder with a comma in its path; choose another with --data-dir");
    }
    try {
      PrivateFiles.createFolder(folder);
      FileChannel lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
      try {
        if (lock.tryLock() == null) {
          throw new BadInputException(
              named + " is in use by another echogram: stop that, or choose another --data-dir");
        }
        checkVersion(folder.resolve("version"));
      } catch (IOException | RuntimeException e) {
        lock.close();
        throw e;
      }
      return new DataFolder(folder, lock);
    } catch (IOException e) {
      throw new BadInputException("cannot use " + named + " as the data folder: " + e, e);
    }
  }

  /** The embedded broker's logs: the truth about every run. */
  public Path kafka() {
    return folder.resolve("kafka");
  }

  /** The state stores, which can be rebuilt from Kafka. */
  public Path state() {
    return folder.resolve("state");
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private static void checkVersion(Path file) throws IOException {
    String found = Files.exists(file) ? Files.readString(file).strip() : "";
    if (found.isEmpty() || EARLIER.contains(found)) {
      Files.writeString(file, VERSION + "\n");
    } else if (!found.equals(VERSION)) {
      throw new BadInputException(
          file
              + ": the folder has format "
              + found
              + ", and this Echogram knows only 1 to "
              + VERSION);
    }
  }
}
