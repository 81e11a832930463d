package io.echogram.cli.load;

import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Labels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The labels of a run that is being made, and those that a collector's folder keeps. */
public final class LabelOption {
  static final String PROGRAM = "program";

  private static final String FILE = "labels.txt";
  private static final String VERSION = "version 1";

  @Option(
      names = "--label",
      paramLabel = "KEY=VALUE",
      description = "Label the run. It can be given several times.")
  private List<String> pairs = List.of();

  Map<String, String> given() {
    return Labels.parse(pairs);
  }

  /** With those of the program and the Slurm job, unless the user gives them. */
  public Map<String, String> of(String program) {
    Map<String, String> all = new TreeMap<>(Map.of(PROGRAM, program));
    SlurmJob.current().ifPresent(job -> all.putAll(job.labels()));
    all.putAll(given());
    return Labels.checked(all);
  }

  public static void keep(Map<String, String> labels, Path folder) {
    try {
      Files.write(
          folder.resolve(FILE),
          Stream.concat(Stream.of(VERSION), Labels.pairs(labels).stream()).toList());
    } catch (IOException e) {
      throw new IllegalStateException("cannot write in the folder " + folder, e);
    }
  }

  /** Empty unless the path is a folder that keeps some. */
  static Map<String, String> kept(Path folder) {
    Path file = folder.resolve(FILE);
    try {
      List<String> lines =
          Files.isRegularFile(file)
              ? Files.readAllLines(file).stream()
                  .map(line -> line.replace("\uFEFF", "").strip())
                  .filter(line -> !line.isEmpty())
                  .toList()
              : List.of();
      return lines.indexOf(VERSION) == 0 ? Labels.parse(lines.subList(1, lines.size())) : Map.of();
    } catch (IOException | BadInputException e) {
      throw new BadInputException(file + ": " + e.getMessage(), e);
    }
  }
}
