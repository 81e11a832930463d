package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import io.echogram.schemas.FileTrees;
import io.echogram.schemas.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files that the collector has written so far for one launch. */
public record Folder(Path path) {
  /** One thread's file, or that of a rank's readings. */
  record Entry(int rank, int thread) implements Comparable<Entry> {
    /** In the place of a thread. It sorts after all threads of its rank. */
    static final int USAGE = Integer.MAX_VALUE;

    @Override
    public int compareTo(Entry other) {
      return rank != other.rank
          ? Integer.compare(rank, other.rank)
          : Integer.compare(thread, other.thread);
    }
  }

  private static final Pattern EVENTS =
      Pattern.compile("rank-(0|[1-9]\\d{0,8})\\.(?:(0|[1-9]\\d{0,8})\\.events|usage)");

  static final Pattern LAUNCH = Pattern.compile("launch-([1-9]\\d{0,8})");

  /** Where the ranks agree on the numbers of their launches. */
  private static final String AGREEMENTS = ".launches";

  static String name(int rank, int thread) {
    return "rank-" + rank + (thread == Entry.USAGE ? ".usage" : "." + thread + ".events");
  }

  /** The job's folder, which is that of its first launch. */
  public Path root() {
    return number() == 1 ? path : path.toAbsolutePath().normalize().resolveSibling("");
  }

  /** That of its launch. */
  int number() {
    Matcher name = LAUNCH.matcher(String.valueOf(path.toAbsolutePath().normalize().getFileName()));
    // A user may have given a job's folder such a name.
    return name.matches() && !Files.exists(path.resolve(AGREEMENTS))
        ? Integer.parseInt(name.group(1))
        : 1;
  }

  /** Makes it a new job's folder, without what a job that recorded nothing may have left. */
  public void reset() throws IOException {
    Files.deleteIfExists(path.resolve(JobStatus.FILE));
    FileTrees.delete(path.resolve(AGREEMENTS));
    Files.createDirectory(path.resolve(AGREEMENTS));
  }

  public boolean hasRanks() {
    return !entries().isEmpty();
  }

  /** Whether the recording of any rank has stopped while the rank went on. */
  public boolean hasStopped() {
    return firstHeaders().stream().anyMatch(header -> header.state() > FileHeader.EXITED);
  }

  /** How much all threads have written. */
  public long recordedBytes() {
    return entries().stream()
        .filter(entry -> entry.thread != Entry.USAGE)
        .map(this::header)
        .filter(Objects::nonNull)
        .mapToLong(FileHeader::length)
        .sum();
  }

  /** What processes have said of why they are not recorded, each reason once. */
  public List<String> notes() {
    Set<String> notes = new TreeSet<>();
    for (String name : names()) {
      if (name.endsWith(".note")) {
        try (InputStream in = Files.newInputStream(path.resolve(name))) {
          notes.add(new String(in.readNBytes(Limits.NAME_CHARS), StandardCharsets.UTF_8).strip());
        } catch (IOException e) {
          notes.add(name + " cannot be read: " + e);
        }
      }
    }
    return List.copyOf(notes);
  }

  /** By rank and thread; none if the folder is yet to be made. */
  List<Entry> entries() {
    return names().stream()
        .map(EVENTS::matcher)
        .filter(Matcher::matches)
        .map(
            name ->
                new Entry(
                    Integer.parseInt(name.group(1)),
                    name.group(2) == null ? Entry.USAGE : Integer.parseInt(name.group(2))))
        .sorted()
        .toList();
  }

  Path file(Entry entry) {
    return path.resolve(name(entry.rank, entry.thread));
  }

  /** Null if the file has no sound header yet. Whoever reads it to its end reports why. */
  @Nullable FileHeader header(Entry entry) {
    try {
      return FileHeader.read(file(entry));
    } catch (Damage reportedLater) {
      return null;
    }
  }

  /** The sound ones of the ranks' first threads. */
  List<FileHeader> firstHeaders() {
    return entries().stream()
        .filter(entry -> entry.thread == 0)
        .map(this::header)
        .filter(Objects::nonNull)
        .toList();
  }

  List<String> names() {
    String[] names = path.toFile().list();
    return names == null ? List.of() : List.of(names);
  }
}
