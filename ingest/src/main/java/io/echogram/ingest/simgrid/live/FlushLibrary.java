package io.echogram.ingest.simgrid.live;

import io.echogram.ingest.preload.CollectorSources;
import io.echogram.ingest.preload.LibraryCache;
import io.echogram.ingest.preload.LibraryCache.Recipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Compiles the library that makes one SimGrid write as it goes, and records what it leaves out. */
final class FlushLibrary {

  private FlushLibrary() {}

  /**
   * The library, checked to load.
   *
   * @throws IOException with the reason why there is none
   */
  static Path obtain(Installation simgrid, Path cache, Map<String, String> environment)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "CXX=" + environment.getOrDefault("CXX", "").strip(),
                "sh",
                "simgrid/build.sh",
                LibraryCache.OUTPUT,
                simgrid.library().toString()));
    // Naming the system's own folder would hide the C++ library's headers.
    simgrid.includeFolders().stream()
        .filter(folder -> !folder.equals(Path.of("/usr/include")))
        .forEach(folder -> command.add("-I" + folder));
    Recipe recipe =
        new Recipe(
            "simgrid",
            CollectorSources.RESOURCES,
            CollectorSources.forSimGrid(),
            simgrid.library(),
            List.of(command));
    return new LibraryCache(cache).obtain(recipe, environment);
  }
}
