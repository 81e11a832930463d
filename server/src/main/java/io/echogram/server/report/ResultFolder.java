package io.echogram.server.report;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.BadInputException;
import io.echogram.server.Json;
import io.echogram.server.runs.Overview;
import io.echogram.server.table.Column;
import io.echogram.server.table.Row;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import io.echogram.server.table.TextWriter;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folder that a command writes its results to. They are written beside their places, and moved
 * there only when all are whole.
 */
public final class ResultFolder {
  /** Writes results. */
  public interface Filling {
    void fill(ResultFolder folder) throws IOException;
  }

  /** Lists the files of the latest results, so that the next remove those and no others. */
  private static final String MANIFEST = ".echogram-files";

  private static final String MANIFEST_VERSION = "version 1";
  private static final String SUMMARY = "summary.json";

  private final Path staging;
  private final Path target;
  private final boolean made;
  private boolean over;

  private ResultFolder(Path target, boolean made) throws IOException {
    this.target = target;
    this.made = made;
    staging = Files.createTempDirectory(target, ".echogram-part");
  }

  /** Refuses a folder that cannot be written, before the work and not after it. */
  public static void check(@Nullable Path chosen) {
    Path existing = (chosen == null ? Path.of("") : chosen).toAbsolutePath();
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      throw new BadInputException(
          existing + " is not a folder that can be written: choose another with --out");
    }
  }

  /** Fills the folder chosen, or else a new one named after the run and the time, and gives it. */
  public static Path write(@Nullable Path chosen, String run, Filling filling) {
    Path target = chosen;
    try {
      boolean made = chosen == null || !Files.isDirectory(chosen);
      target = chosen == null ? createNamed(run) : made ? Files.createDirectories(chosen) : chosen;
      ResultFolder folder = new ResultFolder(target, made);
      Runtime.getRuntime().addShutdownHook(new Thread(folder::discard));
      try {
        filling.fill(folder);
        folder.publish();
      } finally {
        folder.discard();
      }
      return target;
    } catch (IOException | UncheckedIOException e) {
      Throwable cause = e instanceof UncheckedIOException ? e.getCause() : e;
      throw new IllegalStateException(
          "cannot write the results to "
              + (target == null ? "this folder" : target)
              + ", so none are written",
          cause);
    }
  }

  /** Where to make files, for a writer that opens them itself. */
  public Path path() {
    return staging;
  }

  public OutputStream open(String file) throws IOException {
    return new BufferedOutputStream(Files.newOutputStream(staging.resolve(file)), 1 << 16);
  }

  public void writeSummary(RunView run) throws IOException {
    try (OutputStream out = open(SUMMARY)) {
      Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(out, Overview.of(run));
    }
  }

  public void writeTable(RunView run, Table table, Query part) {
    write(table.name(), table.columns(), out -> table.write(run, part, out));
  }

  /** Writes the rows of several runs, one run after another. */
  public void writeTable(List<RunView> runs, Table table) {
    write(
        table.name(),
        table.columns(),
        out -> runs.forEach(run -> table.write(run, Query.ALL, out)));
  }

  /** Writes rows that are already in memory. */
  public void writeRows(String name, List<Column> columns, List<Row> rows) {
    write(name, columns, out -> rows.forEach(row -> row.writeTo(columns, out)));
  }

  private static Path createNamed(String run) throws IOException {
    String name =
        run.replaceAll("[^\\p{L}\\p{N}_.-]|^[.-]", "_")
            + DateTimeFormatter.ofPattern("-yyyyMMdd-HHmmss")
                .format(LocalDateTime.now(ZoneId.systemDefault()));
    for (int number = 1; ; number++) {
      try {
        return Files.createDirectory(Path.of(number == 1 ? name : name + "-" + number));
      } catch (FileAlreadyExistsException e) {
        // Another analysis of the same trace ended in the same second.
      }
    }
  }

  /** A table that is past a limit is left out with a warning, and does not cost the others. */
  private void write(String name, List<Column> columns, Consumer<RowWriter> rows) {
    String file = name + ".csv";
    try {
      try (OutputStream stream = open(file);
          TextWriter out = TextWriter.csv(columns, stream)) {
        rows.accept(out);
      } catch (TooLargeException e) {
        Files.delete(staging.resolve(file));
        System.err.println(file + " is not written: " + e.getMessage());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The summary goes first and comes last, so that a folder that has one is whole. */
  private synchronized void publish() throws IOException {
    if (over) {
      return;
    }
    List<String> files =
        Stream.of(Objects.requireNonNull(staging.toFile().list()))
            .sorted(Comparator.comparing(SUMMARY::equals))
            .toList();
    Path manifest = target.resolve(MANIFEST);
    List<String> earlier = Files.exists(manifest) ? Files.readAllLines(manifest) : List.of();
    // A few results, such as a prediction's, join those of an analysis.
    boolean replaces = files.contains(SUMMARY);
    Set<String> listed = new TreeSet<>(files);
    if (replaces) {
      Files.deleteIfExists(target.resolve(SUMMARY));
    }
    for (String file :
        earlier.indexOf(MANIFEST_VERSION) == 0
            ? earlier.subList(1, earlier.size())
            : List.<String>of()) {
      if (!replaces) {
        listed.add(file);
      } else if (!file.contains("/") && Files.isRegularFile(target.resolve(file))) {
        Files.delete(target.resolve(file));
      }
    }
    Files.write(manifest, Stream.concat(Stream.of(MANIFEST_VERSION), listed.stream()).toList());
    for (String file : files) {
      Files.move(staging.resolve(file), target.resolve(file), StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** Other threads may still be making files, if the process is being interrupted. */
  private synchronized void discard() {
    over = true;
    File folder = staging.toFile();
    for (int tries = 0; tries < 100 && folder.exists() && !folder.delete(); tries++) {
      Stream.of(Objects.requireNonNullElse(folder.listFiles(), new File[0])).forEach(File::delete);
    }
    if (made) {
      // It goes only if it is empty.
      target.toFile().delete();
    }
  }
}
