package io.echogram.cli;

import io.echogram.analysis.run.RunView;
import io.echogram.schemas.BadInputException;
import io.echogram.server.export.Format;
import io.echogram.server.export.Parquet;
import io.echogram.server.report.ResultFolder;
import io.echogram.server.report.Words;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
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
  @Parameters(paramLabel = "TRACE", description = RunOpener.TRACE)
  private String trace = "";

  @Option(
      names = "--format",
      required = true,
      paramLabel = "perfetto|pj_dump|parquet",
      description =
          "Chrome trace JSON; pj_dump's rows for containers, states and links; or every table as Parquet.")
  private String format = "";

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE|DIR",
      description = "The file to write, or - for standard output; for Parquet, the folder.")
  private Path out = Path.of("");

  @Mixin private final RunOpener opener = new RunOpener();

  @Override
  public Integer call() throws IOException {
    if (format.equalsIgnoreCase("parquet")) {
      writeTables();
      return 0;
    }
    Format chosen = Format.named(format);
    boolean toFile = !out.toString().equals("-");
    if (toFile) {
      checkFile();
    }
    RunView run = opener.open(trace);
    List<String> notes;
    try {
      notes =
          toFile
              ? writeFile(chosen, run)
              : writeAndClose(chosen, run, new FileOutputStream(FileDescriptor.out));
    } catch (IOException | UncheckedIOException e) {
      // A reader such as head has had enough.
      if (!toFile && String.valueOf(e.getMessage()).contains("Broken pipe")) {
        return 0;
      }
      throw new IOException("cannot write " + (toFile ? out : "to standard output"), e);
    }
    notes.forEach(note -> System.err.println(Words.plain(note)));
    if (toFile) {
      System.out.println("Wrote " + out);
    }
    return 0;
  }

  /** Removes a file that was begun but not finished, since a part would pass for the whole. */
  private List<String> writeFile(Format chosen, RunView run) throws IOException {
    OutputStream stream = Files.newOutputStream(out);
    try {
      return writeAndClose(chosen, run, stream);
    } catch (IOException | RuntimeException | Error e) {
      if (Files.isRegularFile(out, LinkOption.NOFOLLOW_LINKS)) {
        out.toFile().delete();
      }
      throw e;
    }
  }

  private static List<String> writeAndClose(Format chosen, RunView run, OutputStream stream)
      throws IOException {
    try (stream) {
      return chosen.write(run, stream);
    }
  }

  private void writeTables() {
    if (out.toString().equals("-")) {
      throw new BadInputException("--out: Parquet is a file for each table, so it needs a folder");
    }
    ResultFolder.check(out);
    RunView run = opener.open(trace);
    ResultFolder.write(
        out,
        run.name(),
        folder ->
            Parquet.write(run, folder).forEach(note -> System.err.println(Words.plain(note))));
    System.out.println("Wrote " + out);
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
