package io.echogram.server.sonar;

import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.network.RankTraffic;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import io.echogram.server.sonar.Timeline.Kind;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Writes a run as SONAR's CSV files, for the scripts that read those. */
public final class SonarFiles {
  /** The events that are held at once: about 100 MB with their sorting. */
  private static final long EVENTS_PER_PASS = 2_000_000;

  private final RunView run;
  private final Path folder;
  private final List<Figures> figures = new ArrayList<>();
  private final Sizes allSizes = new Sizes();

  private SonarFiles(RunView run, Path folder) {
    this.run = run;
    this.folder = folder;
  }

  public static void write(RunView run, Path folder) throws IOException {
    write(run, folder, EVENTS_PER_PASS);
  }

  static void write(RunView run, Path folder, long eventsPerPass) throws IOException {
    SonarFiles files = new SonarFiles(run, folder);
    files.writeRanks(eventsPerPass);
    files.writeAggregates();
  }

  /** Takes as many ranks in each pass over the facts as fit in memory together. */
  private void writeRanks(long eventsPerPass) throws IOException {
    int[] ranks = run.catalog().ranks();
    List<RankTraffic.Sums> sums =
        IntStream.of(ranks).mapToObj(new RankTraffic(run, Query.ALL)::of).toList();
    for (int first = 0; first < ranks.length; first = figures.size()) {
      int end = first;
      long events = 0;
      while (end < ranks.length
          && (end == first || events + events(sums.get(end)) <= eventsPerPass)) {
        events += events(sums.get(end++));
      }
      for (Timeline timeline : Timeline.of(run, Arrays.copyOfRange(ranks, first, end))) {
        figures.add(Figures.of(sums.get(figures.size()), timeline, run));
        writeRank(figures.size(), timeline);
      }
    }
  }

  private static long events(RankTraffic.Sums rank) {
    return rank.sent().count() + rank.received().count() + 2 * rank.given().count();
  }

  /**
   * @param node the rank's place in the trace, from 1 as OTF numbers its processes
   */
  private void writeRank(int node, Timeline timeline) throws IOException {
    Sizes sizes = new Sizes();
    sizes.add(timeline);
    allSizes.add(timeline);
    String suffix = String.format(Locale.ROOT, "-p%04d.csv", node);
    writeSizes("cdf" + suffix, Integer.toString(node), sizes);
    writeInjections("inj" + suffix, Integer.toString(node), timeline);
    writeGaps("iahist" + suffix, timeline);
  }

  private void writeAggregates() throws IOException {
    writeSizes("cdf-pAll.csv", "All", allSizes);
    try (Writer out = open("aggr_nodes.csv")) {
      out.write(Figures.HEADER);
      for (int process = 0; process < figures.size(); process++) {
        out.write(figures.get(process).line(process));
      }
      out.write("\n");
    }
    Files.writeString(folder.resolve("aggr_avg.csv"), Figures.HEADER + Figures.meanLine(figures));
  }

  private void writeSizes(String file, String node, Sizes sizes) throws IOException {
    try (Writer out = open(file)) {
      writeShares(out, "P2P", node, sizes.messages.rows());
      writeShares(out, "Collectives", node, sizes.calls.rows());
    }
  }

  private void writeShares(Writer out, String title, String node, Rows counts) throws IOException {
    // The misspelling is SONAR's, and part of the format.
    out.write(heading(title, node, "size,occurences,percentage"));
    long total = IntStream.range(0, counts.size()).mapToLong(row -> counts.get(row, 1)).sum();
    long soFar = 0;
    for (int row : counts.order(0)) {
      soFar += counts.get(row, 1);
      String share = SonarNumbers.real((double) soFar / total);
      out.write(counts.get(row, 0) + "," + counts.get(row, 1) + "," + share + "\n");
    }
    out.write("\n\n");
  }

  private void writeInjections(String file, String node, Timeline timeline) throws IOException {
    Rows events = timeline.events();
    try (Writer out = open(file)) {
      for (Kind kind : Kind.values()) {
        out.write(heading(kind.title, node, "time_absolute,time_relative,bytes"));
        for (int event = 0; event < events.size(); event++) {
          if (timeline.is(event, kind)) {
            long time = events.get(event, Timeline.TIME);
            out.append(SonarNumbers.real(time / 1e9)).append(',');
            out.append(
                SonarNumbers.real((double) (time - run.start()) / (run.end() - run.start())));
            out.append(',')
                .append(SonarNumbers.whole(events.get(event, Timeline.BYTES)))
                .append('\n');
          }
        }
        out.write("\n\n");
      }
    }
  }

  private void writeGaps(String file, Timeline timeline) throws IOException {
    long previous = run.start();
    try (Writer out = open(file)) {
      for (int event = 0; event < timeline.events().size(); event++) {
        if (!timeline.is(event, Kind.COLLECTIVE_RECEIVE)) {
          long time = timeline.events().get(event, Timeline.TIME);
          out.write((time - previous) + "\n");
          previous = time;
        }
      }
    }
  }

  private String heading(String title, String node, String columns) {
    return "\"" + title + "\"\n# trace=" + run.name() + ", node=" + node + "\n# " + columns + "\n";
  }

  private Writer open(String file) throws IOException {
    return Files.newBufferedWriter(folder.resolve(file));
  }

  /** How often each exact size was sent. */
  private static final class Sizes {
    final Cells messages = new Cells(1, List.of(SUM));
    final Cells calls = new Cells(1, List.of(SUM));

    void add(Timeline timeline) {
      for (int event = 0; event < timeline.events().size(); event++) {
        long size = timeline.events().get(event, Timeline.BYTES);
        if (size != UNKNOWN && timeline.is(event, Kind.SEND)) {
          messages.add(messages.at(size), 1, 1);
        } else if (size != UNKNOWN && timeline.is(event, Kind.COLLECTIVE_SEND)) {
          calls.add(calls.at(size), 1, 1);
        }
      }
    }
  }
}
