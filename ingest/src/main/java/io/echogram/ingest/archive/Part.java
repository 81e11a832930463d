package io.echogram.ingest.archive;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Limits;
import io.echogram.schemas.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/** The K-th of N shares of an archive's processes, counted from 1. Neighbours share a part. */
public record Part(int number, int count) {
  public static final Part WHOLE = new Part(1, 1);

  private static final Pattern FORM = Pattern.compile("(\\d{1,9})\\s*/\\s*(\\d{1,9})");

  /** From {@code K/N}. */
  public static Part parse(String text) {
    Matcher form = FORM.matcher(text.strip());
    Part part =
        form.matches()
            ? new Part(Integer.parseInt(form.group(1)), Integer.parseInt(form.group(2)))
            : new Part(0, 0);
    if (part.number < 1 || part.number > part.count || part.count > Limits.SOURCES) {
      throw new BadInputException(
          "--part: '" + text + "' is not K/N, with K from 1 to N and N up to " + Limits.SOURCES);
    }
    return part;
  }

  /** This part's share of some things, of which it may get none. */
  public <T> List<T> of(List<T> all) {
    return all.subList(bound(number - 1, all.size()), bound(number, all.size()));
  }

  /** Whether its share of so many things has the one at an index. */
  public boolean has(int index, int size) {
    return index >= bound(number - 1, size) && index < bound(number, size);
  }

  private int bound(int parts, int size) {
    return (int) ((long) size * parts / count);
  }

  /** What concerns the whole archive is reported by the first part alone. */
  public boolean isFirst() {
    return number == 1;
  }

  public Source source() {
    return Source.part(number, count);
  }

  /** A hash of the files that every part reads, for {@code TraceReader.fingerprint}. */
  public long fingerprint(Path... files) {
    if (count == 1) {
      return 0;
    }
    CRC32 sum = new CRC32();
    for (Path file : files) {
      try (InputStream in = new CheckedInputStream(Files.newInputStream(file), sum)) {
        in.transferTo(OutputStream.nullOutputStream());
      } catch (IOException e) {
        throw new BadInputException(file + ": cannot be read: " + e, e);
      }
    }
    return sum.getValue();
  }
}
