package io.echogram.ingest.simgrid.live;

import io.echogram.ingest.preload.LibraryCache;
import io.echogram.ingest.preload.LibraryCache.Recipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Compiles {@code flush.cpp} against one SimGrid. */
final class FlushLibrary {
  private static final String RESOURCES = "/io/echogram/ingest/simgrid/live";
  private static final String SOURCE = "flush.cpp";

  private FlushLibrary() {}

  /**
   * The library, checked to load.
   *
   * @throws IOException with the reason why there is none
   */
  static Path obtain(Installation simgrid, Path cache, Map<String, String> environment)
      throws IOException {
    String compiler = environment.getOrDefault("CXX", "").strip();
    List<String> command =
        new ArrayList<>(List.of((compiler.isEmpty() ? "c++" : compiler).split("\\s+")));
    command.addAll(List.of("-std=c++17", "-O2", "-shared", "-fPIC", "-pthread"));
    simgrid.includeFolders().forEach(folder -> command.add("-I" + folder));
    command.addAll(List.of(SOURCE, "-o", LibraryCache.OUTPUT));
    command.addAll(List.of(simgrid.library().toString(), "-ldl", "-Wl,--no-undefined"));
    command.add("-Wl,-rpath," + simgrid.library().getParent());
    Recipe recipe =
        new Recipe("flush", RESOURCES, List.of(SOURCE), simgrid.library(), List.of(command));
    return new LibraryCache(cache).obtain(recipe, environment);
  }
}
