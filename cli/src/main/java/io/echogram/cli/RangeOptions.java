package io.echogram.cli;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Focus;
import io.echogram.analysis.run.Query;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that select a part of a run. */
final class RangeOptions {
  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Only the part of the run from this trace time on, such as 1.5s.")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "TIME", description = "Only the part before this time.")
  private @Nullable String to;

  @Option(
      names = "--focus",
      paramLabel = "NAME",
      description =
          "Only the time from the first entry into this function or block to the last exit.")
  private @Nullable String focus;

  /** As a query's parameters. Bad times are refused here, before any trace is read. */
  Map<String, String> parameters() {
    Map<String, String> options = new HashMap<>();
    options.compute("from", (name, none) -> from);
    options.compute("to", (name, none) -> to);
    options.compute(Focus.PARAMETER, (name, none) -> focus);
    Query.parse(options, new Catalog());
    return options;
  }
}
