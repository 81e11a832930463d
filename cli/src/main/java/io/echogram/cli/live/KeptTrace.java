package io.echogram.cli.live;

import io.echogram.ingest.simgrid.live.LiveCommand;
import io.echogram.ingest.simgrid.platform.PlatformFiles;
import io.echogram.schemas.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A watched simulation's trace in a new folder, with copies of its platform and hostfile, so that a
 * replay gives the same run without any options.
 */
final class KeptTrace {
  private static final int LONGEST_NAME = 60;

  private final Path folder;
  private final Path file;
  private Optional<Path> hostfile = Optional.empty();

  /** Chooses a place that no earlier trace has. Nothing is written yet. */
  KeptTrace(Path dataDir, String run) {
    // smpirun splits and expands the path as a shell does.
    String name = run.replaceAll("[^\\p{L}\\p{N}._-]|^[.-]", "_");
    name = name.substring(0, name.offsetByCodePoints(0, shortened(name)));
    Path traces = dataDir.toAbsolutePath().normalize().resolve("traces");
    Path free = traces.resolve(name);
    for (int number = 2; Files.exists(free); number++) {
      free = traces.resolve(name + "-" + number);
    }
    folder = free;
    file = folder.resolve(name + ".trace");
  }

  Path file() {
    return file;
  }

  /** Makes the folder, unless the command names a trace file of its own. */
  void create(LiveCommand command) {
    if (!command.trace().equals(file)) {
      return;
    }
    try {
      PrivateFiles.createFolder(folder.resolve("..").normalize());
      Files.createDirectory(folder);
      copy(command.platform().map(PlatformFiles::platform));
      hostfile = copy(command.platform().map(PlatformFiles::hostfile));
    } catch (IOException e) {
      throw new IllegalStateException("cannot keep the trace in " + folder, e);
    }
  }

  /** Given HOST:COUNT lines, smpirun runs on a temporary hostfile, and the trace names that. */
  void complete() throws IOException {
    Optional<Path> named = PlatformFiles.hostfileName(file).map(folder::resolve);
    if (hostfile.isPresent() && named.isPresent() && !Files.exists(named.get())) {
      Files.copy(hostfile.get(), named.get());
    }
  }

  private Optional<Path> copy(Optional<Path> original) throws IOException {
    if (original.isEmpty() || !Files.isRegularFile(original.get())) {
      return Optional.empty();
    }
    return Optional.of(Files.copy(original.get(), folder.resolve(original.get().getFileName())));
  }

  private static int shortened(String name) {
    return Math.min(LONGEST_NAME, name.codePointCount(0, name.length()));
  }

  Path folder() {
    return folder;
  }
}
