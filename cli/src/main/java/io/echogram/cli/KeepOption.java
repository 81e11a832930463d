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
}
