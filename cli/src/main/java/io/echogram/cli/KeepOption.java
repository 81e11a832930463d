package io.echogram.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands that record or store a run of any length. */
final class KeepOption {
  @Option(
      names = "--keep",
      paramLabel = "SIZE",
      description =
          "The most disk for one run's detail, such as 20GB. The oldest calls and messages go, and the totals stay (default: keep all).")
  private @Nullable String keep;

  /** 0 for no limit. */
  long bytes() {
    return CollectorOptions.parse("--keep", keep, "1MB", 1_000_000);
  }

  /** What a collector's folder may hold. The rest is for the records that are yet to be read. */
  long ofFolder() {
    return bytes() / 4 * 3;
  }

  /** The same, where a server keeps the run on the same disk. */
  long besideStore() {
    return bytes() / 4;
  }
}
