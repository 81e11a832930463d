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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names the sites and frames of a folder: from what is kept in it, or else from the program, if
 * that has not been built again since.
 */
public final class Places implements Closeable, MpiJob.Locator {
  private static final String FILE = "places.properties";
  private static final String VERSION = "1";

  private final Properties known = new Properties();
  private final Map<RecordedModule, Symbols> modules = new HashMap<>();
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
    if (Segments.areDropped(folder)) {
      return;
    }
    try (Places places = new Places(folder, problem -> {})) {
      for (Folder.Entry entry : folder.entries()) {
        FileHeader header = folder.header(entry);
        RecordFile file = new RecordFile(folder.file(entry), 1 << 20, Segments.kept(folder));
        file.allow(header == null ? 0 : header.length());
        ThreadFrames frames = new ThreadFrames(new HashMap<>());
        try {
          for (RecordView record = file.peek(); record != null; record = file.peek()) {
            switch (record.kind()) {
              case RecordView.SITE -> places.of(RecordedSite.read(record));
              case RecordView.MODULE, RecordView.FRAME, RecordView.PYTHON_FRAME -> {
                if (frames.define(record) instanceof Frame.Machine code
                    && code.module().isShown()) {
                  places.at(code.module(), code.function());
                  places.at(code.module(), code.address());
                }
              }
              default -> {}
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
            out, "Functions and lines, by address and the module's size, time and path");
        out.flush();
        Files.move(part, folder.path().resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(part);
      }
    }
  }

  /**
   * Gives each {@code FILE:LINE} of a job that has ended the folder that it was built in, unless it
   * is in several. Any other path gives nothing.
   */
  public static UnaryOperator<String> withFolders(Path job) {
    Map<String, String> folders = new HashMap<>();
    for (Launch launch : Launch.in(job)) {
      try (Places places = new Places(launch.folder(), problem -> {})) {
        places.known.values().stream()
            .flatMap(kept -> parse(kept.toString()).stream())
            .forEach(
                place ->
                    folders.merge(
                        String.valueOf(place.source()),
                        place.folder(),
                        (one, other) -> one.equals(other) ? one : ""));
      }
    }
    return source -> folders.getOrDefault(source, "") + source;
  }

  /** Whether the names were kept, which is only after the job has ended. */
  static boolean areKept(Folder folder) {
    return Files.exists(folder.path().resolve(FILE));
  }

  @Override
  public Symbols.Place of(RecordedSite site) {
    // 0.2.0 kept one place for each site, under its sort.
    String kept = known.getProperty(site.sort() + "," + key(site.file(), site.address()));
    List<Symbols.Place> all = kept != null ? parse(kept) : at(site.file(), site.instruction());
    return all.get(site.sort() == RecordedSite.FUNCTION ? all.size() - 1 : 0);
  }

  @Override
  public List<Symbols.Place> at(RecordedModule module, long address) {
    String key = key(module, address);
    if (module.size() > 0 && !known.containsKey(key) && !unreadable.contains(module.path())) {
      try {
        known.setProperty(
            key,
            lookUp(module, address).stream().map(Places::text).collect(Collectors.joining("\n")));
      } catch (IOException e) {
        unreadable.add(module.path());
        problem.accept(String.valueOf(e.getMessage()));
      }
    }
    return parse(known.getProperty(key, ""));
  }

  @Override
  public void close() {
    modules.values().forEach(Symbols::close);
  }

  private static String key(RecordedModule module, long address) {
    return Long.toHexString(address)
        + ","
        + module.size()
        + ","
        + module.changed()
        + ","
        + module.path();
  }

  private static String text(Symbols.Place place) {
    return Objects.toString(place.function(), "")
        + "\t"
        + Objects.toString(place.source(), "")
        + (place.installed() ? "\tinstalled\t" : "\t\t")
        + place.folder();
  }

  private static List<Symbols.Place> parse(String text) {
    return Stream.of(text.split("\n", -1))
        .map(line -> (line + "\t\t\t").split("\t", -1))
        .map(
            parts ->
                new Symbols.Place(name(parts[0]), name(parts[1]), !parts[2].isEmpty(), parts[3]))
        .toList();
  }

  private List<Symbols.Place> lookUp(RecordedModule module, long address) throws IOException {
    Symbols symbols = modules.get(module);
    if (symbols == null) {
      File file = new File(module.path());
      if (!file.isFile()
          || file.length() != module.size()
          || file.lastModified() / 1000 != module.changed()) {
        throw new IOException(
            file + (file.isFile() ? " has changed since the job ran" : " is not there"));
      }
      symbols = new Symbols(file.toPath());
      modules.put(module, symbols);
    }
    // The name that a program calls says more than the C library's debug information, and sooner.
    String exported = module.isRuntime() ? symbols.symbolAt(address) : null;
    return exported != null
        ? List.of(new Symbols.Place(exported, null, false))
        : symbols.at(address);
  }

  private static @Nullable String name(String text) {
    return text.isEmpty() ? null : text.substring(0, Math.min(text.length(), Limits.NAME_CHARS));
  }
}
