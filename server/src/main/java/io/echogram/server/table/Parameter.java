package io.echogram.server.table;

import io.echogram.analysis.run.Focus;
import java.util.List;

/** A query parameter of a table. */
public record Parameter(String name, String description) {
  public static final Parameter FROM =
      new Parameter(
          "from", "Start of the range of trace time: seconds, or with a unit as in 10ms.");
  public static final Parameter TO =
      new Parameter("to", "End of the range, which it does not include.");
  public static final Parameter FOCUS =
      new Parameter(
          Focus.PARAMETER,
          "Narrows the range to the time from the first entry into this function or block to the last exit.");
  public static final Parameter WINDOW =
      new Parameter("window", "The width of the windows, in place of the run's own.");
  public static final Parameter SENDER = new Parameter("sender", "Only this sending rank.");
  public static final Parameter RECEIVER = new Parameter("receiver", "Only this receiving rank.");
  public static final Parameter RANK =
      new Parameter("rank", "Only this rank; on a link, at either end.");
  public static final Parameter TRAFFIC =
      new Parameter(
          "traffic",
          "all (the default), p2p for the program's own messages, or collective for those inside collectives.");

  public static final Parameter FORMAT = new Parameter("format", "json (the default) or csv.");
  public static final Parameter LIMIT =
      new Parameter(
          "limit", "The most rows to give, or all. A Link header leads to the next ones.");
  public static final Parameter OFFSET = new Parameter("offset", "How many rows to pass over.");

  public static final Parameter SORT =
      new Parameter(
          "sort",
          "A column to sort all rows by, after a minus for the greatest first, as in -bytes.");

  /** Every table accepts these, and passes over those that do not apply to it. */
  public static final List<Parameter> COMMON =
      List.of(FROM, TO, FOCUS, WINDOW, SENDER, RECEIVER, RANK, FORMAT, LIMIT, OFFSET, SORT);
}
