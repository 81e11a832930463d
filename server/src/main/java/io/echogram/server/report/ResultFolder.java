package io.echogram.server.report;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.server.Json;
import io.echogram.server.table.Table;
import io.echogram.server.table.TextWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folder that a command writes its results to. */
public record ResultFolder(Path path) {
  /** With more, a single table can need much of the heap. */
  private static final int FEW_RANKS = 256;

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

  /** The folder chosen, or else a new one named after the run and the time. */
  public static ResultFolder create(@Nullable Path chosen, String run) throws IOException {
    if (chosen != null) {
      return new ResultFolder(Files.isDirectory(chosen) ? chosen : Files.createDirectories(chosen));
    }
    String name =
        run.replaceAll("[^\\p{L}\\p{N}_.-]|^[.-]", "_")
            + DateTimeFormatter.ofPattern("-yyyyMMdd-HHmmss")
                .format(LocalDateTime.now(ZoneId.systemDefault()));
    for (int number = 1; ; number++) {
      try {
        return new ResultFolder(
            Files.createDirectory(Path.of(number == 1 ? name : name + "-" + number)));
      } catch (FileAlreadyExistsException e) {
        // Another analysis of the same trace ended in the same second.
      }
    }
  }

  OutputStream open(String file) throws IOException {
    return new BufferedOutputStream(Files.newOutputStream(path.resolve(file)), 1 << 16);
  }

  public void writeSummary(RunView run) throws IOException {
    try (OutputStream out = open("summary.json")) {
      Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(out, Summary.of(run));
    }
  }

  public void writeTables(RunView run, List<Table> tables) {
    sideBySide(run, tables).forEach(table -> write(run, table));
  }

  /** Work on a run, to be done in parallel where the run allows that. */
  static <T> Stream<T> sideBySide(RunView run, List<T> work) {
    boolean small = !run.isRunning() && run.catalog().count(TraitKind.RANK) <= FEW_RANKS;
    return small ? work.parallelStream() : work.stream();
  }

  /** A table that is past a limit is left out with a warning, and does not cost the others. */
  private void write(RunView run, Table table) {
    String file = table.name() + ".csv";
    try {
      try (OutputStream stream = open(file);
          TextWriter out = TextWriter.csv(table.columns(), stream)) {
        table.write(run, Query.ALL, out);
      } catch (TooLargeException e) {
        Files.delete(path.resolve(file));
        System.err.println(file + " is not written: " + e.getMessage());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
