package io.echogram.cli;

import io.echogram.analysis.run.RunView;
import io.echogram.schemas.BadInputException;
import io.echogram.server.export.Format;
import io.echogram.server.report.Words;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = "Writes a trace's calls and messages for another viewer or for scripts.",
    footer = {
      "",
      "Example:",
      "  echogram export sampletraces/halo.trace --format perfetto --out halo.json"
    })
final class ExportCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "TRACE",
      description =
          "A Paje or JSON-lines file, an OTF or OTF2 archive, a collector's folder, or - for standard input.")
  private String trace = "";

  @Option(
      names = "--format",
      required = true,
      paramLabel = "perfetto|pj_dump",
      description = "Chrome trace JSON, or pj_dump's rows for containers, states and links.")
  private String format = "";

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The file to write, or - for standard output.")
  private Path out = Path.of("");

  @Mixin private final RunOpener opener = new RunOpener();

  @Override
  public Integer call() throws IOException {
    Format chosen = Format.named(format);
    boolean toFile = !out.toString().equals("-");
    if (toFile) {
      checkFile();
    }
    RunView run = opener.open(trace);
    List<String> notes;
    try (OutputStream stream =
        toFile ? Files.newOutputStream(out) : new FileOutputStream(FileDescriptor.out)) {
      notes = chosen.write(run, stream);
    }
    notes.forEach(note -> System.err.println(Words.plain(note)));
    if (toFile) {
      System.out.println("Wrote " + out);
    }
    return 0;
  }

  /** Refuses a file that cannot be written, before the work and not after it. */
  private void checkFile() throws IOException {
    Path folder = out.toAbsolutePath().getParent();
    boolean writable =
        Files.exists(out)
            ? Files.isWritable(out) && !Files.isDirectory(out)
            : folder != null && Files.isDirectory(folder) && Files.isWritable(folder);
    if (!writable) {
      throw new BadInputException("--out: " + out + " is not a file that can be written");
    }
    if (Files.exists(out) && new File(trace).exists() && Files.isSameFile(out, Path.of(trace))) {
      throw new BadInputException("--out: " + out + " is the trace itself");
    }
  }
}
