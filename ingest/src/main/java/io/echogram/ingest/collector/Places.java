package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.preload.Symbols;
import io.echogram.schemas.Limits;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Names the sites of a folder: from what is kept in it, or else from the program, if that has not
 * been built again since.
 */
public final class Places implements Closeable {
  private static final String FILE = "places.properties";
  private static final String VERSION = "1";

  private final Properties known = new Properties();
  private final Map<String, Symbols> modules = new HashMap<>();
  private final Set<String> unreadable = new HashSet<>();
  private final Consumer<String> problem;

  /**
   * @param problem told once of each module that cannot be read
   */
  Places(Folder folder, Consumer<String> problem) {
    this.problem = problem;
    Path file = folder.path().resolve(FILE);
    if (Files.exists(file)) {
      try (Reader in = Files.newBufferedReader(file)) {
        known.load(in);
      } catch (IOException | IllegalArgumentException e) {
        problem.accept(file + " cannot be read: " + e);
      }
    }
    if (!VERSION.equals(known.setProperty("version", VERSION))) {
      known.keySet().retainAll(Set.of("version"));
    }
  }

  /** Keeps the names of all sites in the folder, so that it can be read without the program. */
  public static void keep(Folder folder) throws IOException {
    try (Places places = new Places(folder, problem -> {})) {
      Set<RecordedSite> seen = new HashSet<>();
      for (Folder.Entry entry : folder.entries()) {
        FileHeader header = folder.header(entry);
        RecordFile file = new RecordFile(folder.file(entry), 1 << 20);
        file.allow(header == null ? 0 : header.length());
        try {
          for (RecordView record = file.peek(); record != null; record = file.peek()) {
            if (record.kind() == RecordView.SITE && seen.add(RecordedSite.read(record))) {
              places.of(RecordedSite.read(record));
            }
            file.pass();
          }
        } catch (Damage reportedWhenItIsRead) {
          // The sites before the damage are all that a reader will ask for.
        }
      }
      Path part = Files.createFile(folder.path().resolve(FILE + "." + UUID.randomUUID()));
      try (Writer out = Files.newBufferedWriter(part)) {
        places.known.store(
            out, "Function and line, by sort, address, and the module's size, time and path");
        out.flush();
        Files.move(part, folder.path().resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(part);
      }
    }
  }

  /** Whether that was done, which is only after the job has ended. */
  static boolean areKept(Folder folder) {
    return Files.exists(folder.path().resolve(FILE));
  }

  Symbols.Place of(RecordedSite site) {
    if (site.module().isEmpty()) {
      return Symbols.Place.UNKNOWN;
    }
    String key =
        site.sort()
            + ","
            + Long.toHexString(site.address())
            + ","
            + site.moduleSize()
            + ","
            + site.moduleChanged()
            + ","
            + site.module();
    if (!known.containsKey(key) && !unreadable.contains(site.module())) {
      try {
        Symbols.Place place =
            site.sort() == RecordedSite.FUNCTION
                ? symbols(site).function(site.address())
                : symbols(site).call(site.address());
        known.setProperty(
            key,
            Objects.toString(place.function(), "") + "\t" + Objects.toString(place.source(), ""));
      } catch (IOException e) {
        unreadable.add(site.module());
        problem.accept(String.valueOf(e.getMessage()));
      }
    }
    String[] parts = (known.getProperty(key, "") + "\t").split("\t", -1);
    return new Symbols.Place(name(parts[0]), name(parts[1]));
  }

  @Override
  public void close() {
    modules.values().forEach(Symbols::close);
  }

  private Symbols symbols(RecordedSite site) throws IOException {
    File module = new File(site.module());
    if (!module.isFile()
        || module.length() != site.moduleSize()
        || module.lastModified() / 1000 != site.moduleChanged()) {
      throw new IOException(
          module + (module.isFile() ? " has changed since the job ran" : " is not there"));
    }
    Symbols symbols = modules.get(site.module());
    if (symbols == null) {
      symbols = new Symbols(module.toPath());
      modules.put(site.module(), symbols);
    }
    return symbols;
  }

  private static @Nullable String name(String text) {
    return text.isEmpty() ? null : text.substring(0, Math.min(text.length(), Limits.NAME_CHARS));
  }
}
