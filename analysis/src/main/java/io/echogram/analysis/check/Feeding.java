package io.echogram.analysis.check;

import io.echogram.analysis.run.Feed;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Durations;
import io.echogram.schemas.anomaly.Severity;
import io.echogram.schemas.avro.Phase;
import java.util.List;
import java.util.Objects;

/** Says when a running run stands still or is behind for reasons that are not the program's. */
final class Feeding {
  private static final String FINISH = " To end the run as it is, use 'echogram finish'.";

  private final RunView run;

  Feeding(RunView run) {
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
          new Finding(
              Severity.NOTE,
              "waiting_for_sources",
              "Only "
                  + run.state().getSources().size()
                  + " of the run's "
                  + run.state().getExpectedSources()
                  + " sources have begun, so ranks are not compared yet.",
              "Heard of: " + names(Feed.of(run)) + ".",
              "Start the others." + FINISH,
              3));
    } else if (Feed.isBacklogged(run)
        || run.end() - run.reached() > (run.end() - run.start()) / 10) {
      findings.add(
          new Finding(
              Severity.NOTE,
              "catching_up",
              "The server is catching up with this run.",
              soFar(),
              "Nothing to do: the figures follow by themselves.",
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
    return new Finding(
        Severity.WARNING,
        "feed_stopped",
        who
            + (certain ? " has stopped" : " may have stopped")
            + ": nothing has come for "
            + seconds
            + " s. This says nothing of the traced program.",
        soFar(),
        (certain
                ? "Repeat the ingest command to resume the run."
                : "Start the producer again to resume the run: what it repeats counts once.")
            + FINISH,
        3);
  }

  private String soFar() {
    return "All ranks have been read up to "
        + Durations.describe(run.reached())
        + ", and balance, waits and findings cover no more.";
  }

  private static int missing(RunView run) {
    return run.state().getExpectedSources() - run.state().getSources().size();
  }

  private static String names(List<Feed> feeds) {
    return Phrases.list(feeds.stream().map(Feed::sourceId).toList(), ", ");
  }
}
