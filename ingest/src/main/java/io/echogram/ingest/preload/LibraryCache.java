package io.echogram.ingest.preload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.echogram.schemas.FileTrees;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Builds each preloaded library once for the software that it goes into, and keeps the result. */
public final class LibraryCache {
  /** The file that a recipe's commands must leave in their working folder. */
  public static final String OUTPUT = "library.so";

  private static final Pattern UNNAMEABLE = Pattern.compile("[\\s:*?\\[]");

  /**
   * How to make a library. A change to any part, or to a source's text, leads to a new build.
   *
   * @param name how its file name begins
   * @param resourceFolder where the sources are on the class path, such as {@code /collector}
   * @param sources paths below that folder, copied to the same paths below the working folder
   * @param against the installed library that it is built for
   * @param commands run in turn in the working folder
   */
  public record Recipe(
      String name,
      String resourceFolder,
      List<String> sources,
      Path against,
      List<List<String>> commands) {
    private byte[] text(String source) throws IOException {
      String resource = resourceFolder + "/" + source;
      try (InputStream in = requireNonNull(Recipe.class.getResourceAsStream(resource), resource)) {
        return in.readAllBytes();
      }
    }
  }

  private final Path folder;

  public LibraryCache(Path folder) {
    this.folder = folder.toAbsolutePath();
  }

  /** {@code echogram} in the user's cache folder. */
  public static Path userFolder() {
    String named = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return (named.isEmpty() ? Path.of(home, ".cache") : Path.of(named)).resolve("echogram");
  }

  /**
   * The library, checked to load.
   *
   * @throws IOException with the reason why there is none
   */
  public Path obtain(Recipe recipe, Map<String, String> environment) throws IOException {
    Path library = folder.resolve(recipe.name() + "-" + key(recipe) + ".so");
    if (UNNAMEABLE.matcher(library.toString()).find()) {
      throw new IOException(
          "LD_PRELOAD cannot name a path with a blank, a colon or a wildcard, such as " + folder);
    }
    if (!Files.exists(library) || !loadError(library, environment).isEmpty()) {
      build(recipe, library, environment);
      String error = loadError(library, environment);
      if (!error.isEmpty()) {
        throw new IOException("it does not load: " + error);
      }
    }
    return library;
  }

  /** A library's real name holds its version; size and time tell two builds of it apart. */
  private static String key(Recipe recipe) throws IOException {
    Path against = recipe.against();
    String identity = recipe + " " + Files.size(against) + " " + Files.getLastModifiedTime(against);
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (String source : recipe.sources()) {
        digest.update(recipe.text(source));
      }
      return HexFormat.of().formatHex(digest.digest(identity.getBytes(UTF_8)), 0, 8);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }

  /** Builds in a private folder and renames, so that a second process never sees half a file. */
  private void build(Recipe recipe, Path library, Map<String, String> environment)
      throws IOException {
    Path work;
    try {
      work = Files.createTempDirectory(Files.createDirectories(folder), "build");
    } catch (IOException e) {
      throw new IOException("cannot write in the folder " + folder, e);
    }
    try {
      for (String source : recipe.sources()) {
        Path copy = work.resolve(source);
        Files.createDirectories(requireNonNull(copy.getParent()));
        Files.write(copy, recipe.text(source));
      }
      for (List<String> command : recipe.commands()) {
        Tool.run(command, environment, work);
      }
      Files.move(work.resolve(OUTPUT), library, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      discard(work);
    }
  }

  private static void discard(Path work) {
    try {
      FileTrees.delete(work);
    } catch (IOException e) {
      // NFS keeps a file while it is open. That must hide neither the library nor a build's error.
    }
  }

  /** The loader only complains about a bad preload, and runs the program all the same. */
  private static String loadError(Path library, Map<String, String> environment) {
    Map<String, String> loading = new HashMap<>(environment);
    loading.put("LD_PRELOAD", library.toString());
    loading.put("LD_BIND_NOW", "1");
    try {
      return Tool.run(List.of("true"), loading).lines().findFirst().orElse("");
    } catch (IOException e) {
      return String.valueOf(e.getMessage());
    }
  }
}
