package io.echogram.analysis.run;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.message.Totals;
import io.echogram.analysis.measure.message.UnmatchedTotals;
import io.echogram.schemas.Durations;
import io.echogram.schemas.anomaly.Anomaly;
import io.echogram.schemas.anomaly.InputAnomalies;
import io.echogram.schemas.anomaly.Severity;
import io.echogram.schemas.anomaly.TraceAnomalies;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.TraitKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A run at a glance. The components are the JSON fields, in snake case.
 *
 * @param bytes null if no message has a size
 * @param unmatchedSends while the run goes on, these are in flight
 * @param progress the share of the input read; null where its size is unknown, or at the end
 * @param idleS how long ago a running run last got an event; null at the end
 * @param reachedS the trace time up to which all sources and partitions have come
 * @param sentMessages the messages, and the sends that have no receive
 * @param detailFromS the time before which --keep has dropped calls and messages; null if none
 * @param sources those that have been heard of, out of {@code expectedSources}
 */
public record Summary(
    String run,
    String status,
    int ranks,
    double durationS,
    long messages,
    @Nullable Long bytes,
    long unmatchedSends,
    long unmatchedReceives,
    List<Noted> anomalies,
    long sendsInFlight,
    long collectiveMessages,
    long events,
    double startS,
    double endS,
    double windowS,
    String trace,
    @Nullable String format,
    @Nullable Double progress,
    @Nullable Double idleS,
    double reachedS,
    int expectedSources,
    List<Feed> sources,
    long sentMessages,
    @Nullable Long sentBytes,
    @Nullable Double detailFromS) {

  public static final String RUNNING = "running";
  public static final String COMPLETE = "complete";
  public static final String INCOMPLETE = "incomplete";

  /** All anomalies of one kind. */
  public record Noted(
      String kind,
      String severity,
      long count,
      String firstPosition,
      String detail,
      String remedy) {
    private Noted(Anomaly kind, long count, String firstPosition, String detail) {
      this(kind.kind(), kind.severity().label(), count, firstPosition, detail, kind.remedy());
    }

    private Severity level() {
      return Severity.valueOf(severity.toUpperCase(Locale.ROOT));
    }
  }

  public static Summary of(RunView run) {
    return run.once(Summary.class, Summary::read);
  }

  private static Summary read(RunView run) {
    RunState state = run.state();
    boolean running = run.isRunning();
    Cells totals = run.cells(Totals.MEASURE, Query.ALL);
    long messages = totals.get(totals.at(Totals.ALL), Totals.MESSAGES);
    long unsized = totals.get(totals.at(Totals.UNSIZED), Totals.MESSAGES);
    long sends = run.total(RunState::getPendingSends);
    long[] lone = sends == 0 ? new long[2] : loneSends(run);
    List<Noted> anomalies = anomalies(run, totals);
    boolean whole = anomalies.stream().noneMatch(anomaly -> anomaly.level() == Severity.ERROR);
    return new Summary(
        run.name(),
        running ? RUNNING : whole ? COMPLETE : INCOMPLETE,
        run.catalog().count(TraitKind.RANK),
        (run.end() - run.start()) / 1e9,
        messages,
        messages > 0 && unsized == messages
            ? null
            : totals.get(totals.at(Totals.ALL), Totals.BYTES),
        sends,
        run.total(RunState::getPendingReceives),
        anomalies,
        running ? sends : 0,
        totals.get(totals.at(Totals.COLLECTIVE), Totals.MESSAGES),
        state.getEvents(),
        run.start() / 1e9,
        run.end() / 1e9,
        run.scope(Query.ALL).width() / 1e9,
        state.getSource(),
        run.catalog().properties().get("format"),
        running ? state.getProgress() : null,
        running ? Math.max(0, System.currentTimeMillis() - state.getUpdatedMs()) / 1e3 : null,
        run.reached() / 1e9,
        state.getExpectedSources(),
        Feed.of(run),
        messages + sends,
        messages + sends > 0 && unsized + lone[1] == messages + sends
            ? null
            : totals.get(totals.at(Totals.ALL), Totals.BYTES) + lone[0],
        run.hasDropped() ? run.detailFrom() / 1e9 : null);
  }

  /** Their bytes, and how many have no size. */
  private static long[] loneSends(RunView run) {
    long[] sums = new long[2];
    run.unmerged(
        UnmatchedTotals.MEASURE,
        Query.ALL,
        (rows, row) -> {
          sums[0] += rows.get(row, UnmatchedTotals.SENDS) * rows.get(row, UnmatchedTotals.BYTES);
          sums[1] += rows.get(row, UnmatchedTotals.SENDS) * rows.get(row, UnmatchedTotals.UNSIZED);
        });
    return sums;
  }

  private static List<Noted> anomalies(RunView run, Cells totals) {
    List<Noted> all = new ArrayList<>();
    run.state()
        .getAnomalies()
        .forEach(
            a ->
                all.add(
                    new Noted(
                        a.getKind(),
                        a.getSeverity(),
                        a.getCount(),
                        a.getFirstPosition(),
                        a.getDetail(),
                        a.getRemedy())));
    noteMessages(
        run, totals, Totals.UNSIZED, TraceAnomalies.NO_SIZES, "a message has no size", all);
    noteMessages(
        run,
        totals,
        Totals.RECEIVED_BEFORE_SENT,
        TraceAnomalies.RECEIVE_BEFORE_SEND,
        "a receive is stamped before its send",
        all);
    noteMessages(
        run,
        totals,
        Totals.ID_ON_ONE_END,
        InputAnomalies.ID_ON_ONE_END,
        "only one end of a message has an id",
        all);
    if (!run.isRunning()) {
      noteLeftovers(run, 1, run.total(RunState::getPendingSends), all);
      noteLeftovers(run, 0, run.total(RunState::getPendingReceives), all);
    }
    if (!run.isConsistent()) {
      all.add(
          new Noted(
              TraceAnomalies.TWO_TRACES,
              1,
              run.state().getSource(),
              "the partitions disagree on the trace"));
    }
    all.sort(Comparator.comparing(Noted::level));
    return all;
  }

  private static void noteMessages(
      RunView run, Cells totals, int kind, Anomaly anomaly, String detail, List<Noted> into) {
    int cell = totals.at(kind);
    if (totals.get(cell, Totals.MESSAGES) > 0) {
      String where =
          position(run, totals.get(cell, Totals.FIRST_LINE), totals.get(cell, Totals.FIRST_TIME));
      into.add(new Noted(anomaly, totals.get(cell, Totals.MESSAGES), where, detail));
    }
  }

  private static void noteLeftovers(RunView run, int sends, long count, List<Noted> into) {
    if (count == 0) {
      return;
    }
    long[] first = {Long.MAX_VALUE, Long.MAX_VALUE};
    Slice.Filter side = (rows, row) -> rows.get(row, UnmatchedTotals.SENDS) == sends;
    run.slices(
        UnmatchedTotals.MEASURE,
        Query.ALL,
        side,
        cells -> {
          for (int cell = 0; cell < cells.size(); cell++) {
            first[0] = Math.min(first[0], cells.get(cell, UnmatchedTotals.FIRST_LINE));
            first[1] = Math.min(first[1], cells.get(cell, UnmatchedTotals.FIRST_TIME));
          }
        });
    into.add(
        new Noted(
            sends == 1 ? TraceAnomalies.UNMATCHED_SEND : TraceAnomalies.UNMATCHED_RECEIVE,
            count,
            position(run, first[0], first[1]),
            sends == 1 ? "a send has no receive" : "a receive has no send"));
  }

  /** A line of the trace where it has lines, else a time in it. */
  static String position(RunView run, long line, long time) {
    return run.state().getSource() + (line > 0 ? ":" + line : " at " + Durations.describe(time));
  }
}
