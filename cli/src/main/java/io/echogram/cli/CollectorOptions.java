package io.echogram.cli;

import io.echogram.ingest.job.CollectorSettings;
import io.echogram.schemas.BadInputException;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that run a job under the collector. */
final class CollectorOptions {
  /** No kernel's clock ticks more often. */
  private static final int HIGHEST_RATE = 1000;

  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,9}(?:\\.\\d{1,9})?) ?([kmgt]?)(i?)b?");

  @Option(
      names = "--limit",
      paramLabel = "SIZE",
      description =
          "Stop recording a rank of an MPI job at this size, such as 500MB (default: when the disk is nearly full).")
  private @Nullable String limit;

  @Option(
      names = "--sample-rate",
      paramLabel = "HZ",
      description =
          "How often a second each thread's call stack is sampled in an MPI job; 0 turns sampling off (default: 250).")
  private @Nullable Integer sampleRate;

  /**
   * @param keep the folder's part of --keep
   */
  CollectorSettings settings(long keep) {
    if (sampleRate != null && (sampleRate < 0 || sampleRate > HIGHEST_RATE)) {
      throw new BadInputException(
          "--sample-rate: " + sampleRate + " is not between 0 and " + HIGHEST_RATE);
    }
    return new CollectorSettings(
        bytes(), sampleRate == null ? OptionalInt.empty() : OptionalInt.of(sampleRate), keep);
  }

  /** 0 for none. */
  private long bytes() {
    return parse("--limit", limit, "1kB", 1000);
  }

  /** The bytes of a size such as 500MB; 0 for null. */
  static long parse(String option, @Nullable String text, String least, long leastBytes) {
    if (text == null) {
      return 0;
    }
    Matcher size = SIZE.matcher(text.strip());
    double bytes =
        !size.matches()
            ? 0
            : Double.parseDouble(size.group(1))
                * Math.pow(
                    size.group(3).isEmpty() ? 1000 : 1024,
                    size.group(2).isEmpty()
                        ? 0
                        : 1 + "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)));
    if (bytes < leastBytes) {
      throw new BadInputException(
          option + ": '" + text + "' is not a size of " + least + " or more, such as 500MB");
    }
    return (long) bytes;
  }
}
