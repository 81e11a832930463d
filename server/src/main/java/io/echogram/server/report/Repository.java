package io.echogram.server.report;

import io.echogram.analysis.run.Folders;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the files that a trace names in a checkout, which need not be where they were built. */
final class Repository {
  /** By name, relative to the root. */
  private final Map<String, List<String>> files = new HashMap<>();

  /**
   * @param inside a folder of the checkout; outside any, it is itself the root
   * @param wanted the paths that will be asked for
   */
  Repository(Path inside, Collection<String> wanted) throws IOException {
    wanted.forEach(path -> files.put(name(path), new ArrayList<>()));
    Path root =
        Stream.iterate(inside.toRealPath(), Objects::nonNull, Path::getParent)
            .filter(folder -> Files.exists(folder.resolve(".git")))
            .findFirst()
            .orElse(inside.toRealPath());
    if (!files.isEmpty()) {
      Files.walkFileTree(root, new Search(root));
    }
  }

  /**
   * The file whose path ends most like a recorded one. Where none or several do, it is the recorded
   * path without absolute folders.
   */
  String relative(String recorded) {
    List<String> alike = files.getOrDefault(name(recorded), List.of());
    int best = alike.stream().mapToInt(path -> likeness(path, recorded)).max().orElse(0);
    List<String> closest = alike.stream().filter(path -> likeness(path, recorded) == best).toList();
    return closest.size() == 1 ? closest.get(0) : Folders.omit(recorded);
  }

  /** By the names that both end with. A file whose whole path ends the recorded one wins a tie. */
  private static int likeness(String path, String recorded) {
    String[] own = path.split("/");
    String[] other = recorded.split("/");
    int same = 0;
    while (same < Math.min(own.length, other.length)
        && own[own.length - 1 - same].equals(other[other.length - 1 - same])) {
      same++;
    }
    return 2 * same + (same == own.length && other.length > 1 ? 1 : 0);
  }

  private static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private final class Search extends SimpleFileVisitor<Path> {
    /** The working folder may be a home or a scratch file system. */
    private static final int MOST_ENTRIES = 500_000;

    private final Path root;
    private int entries;

    Search(Path root) {
      this.root = root;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      return folder.endsWith(".git") ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      List<String> alike = files.get(file.getFileName().toString());
      if (alike != null) {
        alike.add(root.relativize(file).toString());
      }
      return ++entries < MOST_ENTRIES ? FileVisitResult.CONTINUE : FileVisitResult.TERMINATE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
      return FileVisitResult.CONTINUE;
    }
  }
}
