package io.echogram.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.testsupport.Fixtures;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.zip.GZIPOutputStream;

/** Paje traces at the limits. */
public final class ExtremeTrace {
  private ExtremeTrace() {}

  /**
   * SimGrid's header and the ranks 1 and 2, then the lines given. A name that ends in .gz is
   * compressed.
   */
  public static Path write(Path trace, int count, IntFunction<String> lines, String end)
      throws IOException {
    String sample = Files.readString(Fixtures.sample("late_sender.trace"));
    try (OutputStream file = Files.newOutputStream(trace);
        Writer out =
            new BufferedWriter(
                new OutputStreamWriter(
                    trace.toString().endsWith(".gz") ? new GZIPOutputStream(file) : file, UTF_8))) {
      out.write(
          sample.substring(0, sample.indexOf("\n6 ") + 1) + "6 0 1 1 0 rank-0\n6 0 2 1 0 rank-1\n");
      for (int i = 0; i < count; i++) {
        out.write(lines.apply(i));
      }
      out.write(end);
    }
    return trace;
  }
}
