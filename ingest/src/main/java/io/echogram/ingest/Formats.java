package io.echogram.ingest;

import io.echogram.ingest.archive.Part;
import io.echogram.ingest.collector.FolderReader;
import io.echogram.ingest.otf.OtfReader;
import io.echogram.ingest.otf2.Otf2Reader;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.schemas.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleSupplier;

/** Finds the reader for a trace by its content. */
public final class Formats {
  private Formats() {}

  /**
   * @param nanosPerUnit for Paje, whose times have no unit
   */
  public static TraceReader open(Path path, long nanosPerUnit, Part part) {
    return Otf2Reader.recognise(path, part)
        .or(() -> OtfReader.recognise(path, part))
        .or(() -> FolderReader.recognise(path, part))
        .orElseGet(
            () -> {
              if (Files.isDirectory(path)) {
                throw new BadInputException(
                    path
                        + ": a folder with no OTF or OTF2 archive in it, and nothing of the collector's");
              } else if (path.toString().matches("(?is).*\\.(pcf|row)")) {
                throw new BadInputException(
                    path
                        + ": this holds only the names of a Paraver trace; give the .prv beside it");
              }
              try {
                TraceFile in = new TraceFile(path);
                if (part.count() > 1) {
                  in.close();
                  throw new BadInputException(
                      path + ": --part needs an archive, which has files for each rank");
                }
                return text(path.toString(), in, nanosPerUnit, in::progress);
              } catch (IOException e) {
                throw new BadInputException(path + ": cannot be read: " + e.getMessage(), e);
              }
            });
  }

  public static boolean isArchive(Path path) {
    return Otf2Reader.recognise(path, Part.WHOLE)
        .or(() -> OtfReader.recognise(path, Part.WHOLE))
        .isPresent();
  }

  /** A Paje trace or JSON lines. Nothing is read yet, since the input may be long in coming. */
  public static TraceReader text(
      String name, InputStream in, long nanosPerUnit, DoubleSupplier progress) {
    return new TextTrace(name, in, nanosPerUnit, progress);
  }
}
