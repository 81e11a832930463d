package io.echogram.analysis.check;

import io.echogram.analysis.run.Feed;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Durations;
import io.echogram.schemas.avro.Phase;
import java.util.List;
import java.util.Objects;

/** Says when a running run stands still or is behind for reasons that are not the program's. */
final class FeedProblems {
  private static final String FINISH = " To end the run as it is, use 'echogram finish'.";

  private final RunView run;

  FeedProblems(RunView run) {
    this.run = run;
  }

  /** Whether events would be seen if there were any. */
  static boolean isSteady(RunView run) {
    return !Feed.isBacklogged(run)
        && missing(run) == 0
        && Feed.of(run).stream().noneMatch(feed -> feed.status().equals(Feed.SILENT));
  }

  void check(List<Finding> findings) {
    if (run.state().getPhase() != Phase.RUNNING) {
      return;
    }
    List<Feed> silent =
        Feed.of(run).stream().filter(feed -> feed.status().equals(Feed.SILENT)).toList();
    if (!silent.isEmpty()) {
      findings.add(stopped(silent));
    } else if (missing(run) > 0) {
      findings.add(
          FindingKind.WAITING_FOR_SOURCES.finding(
              "Only "
                  + run.state().getSources().size()
                  + " of the run's "
                  + run.state().getExpectedSources()
                  + " sources have started, so the ranks cannot be compared yet.",
              "These have sent events: " + names(Feed.of(run)) + ".",
              "Start the other sources." + FINISH,
              3));
    } else if (Feed.isBacklogged(run)
        || run.end() - run.reached() > (run.end() - run.start()) / 10) {
      findings.add(
          FindingKind.CATCHING_UP.finding(
              "The server is catching up with this run.",
              soFar(),
              "No action is needed. The results will update as the server catches up.",
              3));
    }
  }

  private Finding stopped(List<Feed> silent) {
    long seconds =
        Math.round(
            silent.stream()
                .mapToDouble(feed -> Objects.requireNonNullElse(feed.idleS(), 0.0))
                .min()
                .orElseThrow());
    String who =
        run.state().getExpectedSources() == 1 ? "The feed" : "The feed from " + names(silent);
    // Only Echogram's own commands say that they are alive while they have nothing to send.
    boolean certain =
        run.state().getSources().stream().allMatch(source -> source.getSentMs() != null);
    return FindingKind.FEED_STOPPED.finding(
        who
            + (certain ? " has stopped" : " may have stopped")
            + ": nothing has come for "
            + seconds
            + " s. The traced program itself may still be running.",
        soFar(),
        (certain
                ? "Repeat the ingest command to resume the run."
                : "Start the producer again to resume the run. Events that it sends again are counted only once.")
            + FINISH,
        3);
  }

  private String soFar() {
    return "All ranks have been read up to "
        + Durations.describe(run.reached())
        + ". Load balance, waits and findings cover the run only up to that time.";
  }

  private static int missing(RunView run) {
    return run.state().getExpectedSources() - run.state().getSources().size();
  }

  private static String names(List<Feed> feeds) {
    return Phrases.list(feeds.stream().map(Feed::sourceId).toList(), ", ");
  }
}
