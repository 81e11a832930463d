package io.echogram.cli;

import io.echogram.analysis.check.Findings;
import io.echogram.analysis.clock.Clocks;
import io.echogram.analysis.run.Focus;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.schemas.BadInputException;
import io.echogram.server.report.ComparisonText;
import io.echogram.server.report.ResultFolder;
import io.echogram.server.report.Words;
import io.echogram.server.table.time.Comparison;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    description = "Shows two runs side by side: run time, functions, links and waits.",
    footer = {"", "Example:", "  echogram compare before.trace after.trace --fail-if-slower 5%%"})
final class CompareCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "A", description = "The trace to compare against.")
  private String first = "";

  @Parameters(index = "1", paramLabel = "B", description = "The trace to compare.")
  private String second = "";

  @Option(
      names = "--fail-if-slower",
      paramLabel = "PERCENT",
      description = "Exit with 1 if B's run time exceeds A's by more than this, such as 5%%.")
  private @Nullable String failIfSlower;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Also write the whole comparison there, as compare.csv.")
  private @Nullable Path out;

  @Mixin private final RangeOptions range = new RangeOptions();

  @Mixin private final RunOpener opener = new RunOpener();

  @Override
  public Integer call() {
    BigDecimal percent = failIfSlower == null ? null : percent(failIfSlower);
    if (out != null) {
      ResultFolder.check(out);
    }
    Map<String, String> options = range.parameters();
    RunView a = opener.open(first);
    RunView b = opener.open(second);
    Query ofA = Focus.require(options, a);
    Query ofB = Focus.require(options, b);
    if (percent != null && Comparison.isCutShort(b, ofB)) {
      throw new BadInputException(
          "--fail-if-slower cannot judge a run that --to cuts short: use --focus");
    }

    if (out != null) {
      ResultFolder.write(out, a.name(), folder -> folder.writeTable(a, new Comparison(b), ofA));
    }
    new ComparisonText(a, b, System.out).print(ofA);
    Stream.of(a, b).forEach(CompareCommand::warn);
    if (percent == null) {
      return 0;
    }
    if (Findings.whyBroken(a) != null || !Summary.of(b).status().equals(Summary.COMPLETE)) {
      throw new BadInputException("--fail-if-slower needs two complete runs");
    }
    if (Findings.whyBroken(b) != null) {
      System.out.println("\nB " + Findings.whyBroken(b) + ", and does not pass.");
      return 1;
    }
    BigDecimal length = BigDecimal.valueOf(a.duration(ofA));
    BigDecimal excess = BigDecimal.valueOf(b.duration(ofB)).subtract(length);
    boolean slower = excess.compareTo(length.multiply(percent).movePointLeft(2)) > 0;
    System.out.println(
        "\nB is "
            + (slower ? "" : "not ")
            + "more than "
            + percent.toPlainString()
            + "% slower than A.");
    return slower ? 1 : 0;
  }

  /** Of what makes a run's figures wrong, without the cost of all findings. */
  private static void warn(RunView run) {
    if (Clocks.of(run).needCorrecting()) {
      System.err.println(
          Words.plain(
              run.name()
                  + ": the ranks' clocks disagree. Read the trace again with --correct-clocks."));
    }
  }

  /** The sign is required, since 0.05 could mean either that or 5%. */
  private static BigDecimal percent(String text) {
    if (!text.matches("(\\d{1,9}(\\.\\d{1,9})?|\\.\\d{1,9}) ?%")) {
      throw new BadInputException(
          "--fail-if-slower: '" + text + "' is not a percentage such as 5% or 0.5%");
    }
    return new BigDecimal(text.replace("%", "").strip());
  }
}
