package io.echogram.cli.bench;

import io.echogram.cli.Echogram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** What GNU time measured of one command: wall and CPU seconds, and peak resident megabytes. */
record Timing(double seconds, double cpu, double megabytes) {
  /** Runs a command that must succeed, with its output thrown away. */
  static Timing of(Object... command) throws IOException, InterruptedException {
    Path measured = Files.createTempFile("timing", ".txt");
    Path errors = Files.createTempFile("errors", ".txt");
    List<String> line =
        new ArrayList<>(List.of("time", "-o", measured.toString(), "-f", "%e %U %S %M"));
    for (Object word : command) {
      line.add(word.toString());
    }
    ProcessBuilder builder =
        new ProcessBuilder(line)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(errors.toFile());
    if (builder.start().waitFor() != 0) {
      throw new IOException(line + " failed: " + Files.readString(errors));
    }
    String[] fields = Files.readString(measured).strip().split(" ");
    Files.delete(measured);
    Files.delete(errors);
    return new Timing(
        Double.parseDouble(fields[0]),
        Double.parseDouble(fields[1]) + Double.parseDouble(fields[2]),
        Double.parseDouble(fields[3]) * 1024 / 1e6);
  }

  static Timing echogram(Object... arguments) throws IOException, InterruptedException {
    List<Object> command = new ArrayList<>(List.of(Echogram.LAUNCHER));
    command.addAll(List.of(arguments));
    return of(command.toArray());
  }

  static Timing median(List<Timing> all) {
    return new Timing(
        median(all, Timing::seconds), median(all, Timing::cpu), median(all, Timing::megabytes));
  }

  /** By nearest rank. */
  static double percentile(List<Double> values, int percent) {
    return values.stream()
        .sorted()
        .toList()
        .get((int) Math.ceil(values.size() * percent / 100.0) - 1);
  }

  private static double median(List<Timing> all, ToDoubleFunction<Timing> figure) {
    return percentile(all.stream().map(figure::applyAsDouble).toList(), 50);
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%.1f s (CPU %.1f s), %.0f MB", seconds, cpu, megabytes);
  }
}
