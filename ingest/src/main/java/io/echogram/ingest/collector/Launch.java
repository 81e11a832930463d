package io.echogram.ingest.collector;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Durations;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One start of MPI, such as one mpirun of a job script. The first has the job's folder, and each
 * other a folder inside that.
 *
 * @param number from 1, in the order in which they began
 */
public record Launch(int number, Folder folder) {
  /** Those that have ranks so far. None if the path is no collector's folder. */
  public static List<Launch> in(Path path) {
    return in(path, number -> true);
  }

  /** The same, without a look at those that are not wanted. */
  public static List<Launch> in(Path path, IntPredicate wanted) {
    Folder root = new Folder(path);
    return Stream.concat(
            Stream.of(new Launch(1, root)),
            root.names().stream()
                .filter(Folder.LAUNCH.asMatchPredicate())
                .map(
                    name ->
                        new Launch(
                            Integer.parseInt(name.substring(name.indexOf('-') + 1)),
                            new Folder(path.resolve(name)))))
        .filter(launch -> wanted.test(launch.number) && launch.folder.hasRanks())
        .sorted(Comparator.comparingInt(Launch::number))
        .toList();
  }

  /** The one that the user has named. */
  public static Launch numbered(Path path, int number) {
    List<Launch> found = in(path, each -> each == number);
    if (!found.isEmpty()) {
      return found.get(0);
    }
    List<Launch> all = in(path);
    throw new BadInputException(
        path
            + (all.isEmpty()
                ? ": --launch needs a collector's folder with recorded ranks"
                : " has no launch " + number + ". It has " + describe(all)));
  }

  public static String describe(List<Launch> launches) {
    return launches.stream().map(Launch::describe).collect(Collectors.joining("; "));
  }

  /** The name of its run, given that of the job's first. */
  public String runName(String first) {
    return runName(first, number);
  }

  public static String runName(String first, int number) {
    return number == 1 ? first : first + "-launch-" + number;
  }

  /** The nanoseconds for which its longest-lived rank was recorded. */
  public long duration() {
    return folder.firstHeaders().stream()
        .mapToLong(header -> Math.max(header.latest(), header.stateTime()) - header.start())
        .reduce(0, Math::max);
  }

  /** Such as "launch 2 (solver, 4 ranks, 1.2 s)". */
  public String describe() {
    List<FileHeader> headers = folder.firstHeaders();
    if (headers.isEmpty()) {
      return "launch " + number + " (no readable rank)";
    }
    FileHeader first = headers.get(0);
    return "launch "
        + number
        + " ("
        + (first.program().isEmpty() ? "" : first.program() + ", ")
        + (headers.size() < first.ranks() ? headers.size() + " of " : "")
        + first.ranks()
        + (first.ranks() == 1 ? " rank, " : " ranks, ")
        + Durations.describe(duration())
        + ")";
  }

  /** False for one that was killed inside MPI_Init, or whose files are all damaged. */
  public boolean isReadable() {
    return !folder.firstHeaders().isEmpty();
  }

  /** Whether some of its ranks have left no file. */
  public boolean lacksRanks() {
    List<FileHeader> headers = folder.firstHeaders();
    return headers.isEmpty() || headers.size() < headers.get(0).ranks();
  }
}
