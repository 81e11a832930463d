package io.echogram.analysis.network;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.network.Flows;
import io.echogram.analysis.measure.network.Transit;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.NetworkLink;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Lays the traffic of a query onto the network links, window by window. */
public final class LinkLoads {
  public interface Visitor {
    void accept(long window, int link, Load load, double utilisation);
  }

  /** One network link over the whole range. Utilisations are NaN if unknown. */
  public record Total(int id, NetworkLink link, Load load, double mean, double peak) {}

  /** The table, the findings and the summary all ask for this. */
  private record Whole(List<Total> ranking) {}

  /** The ranking and the windows both need this, and it may take a pass over all messages. */
  private record WholeGrid(List<Load> loads) {}

  /** Less than a block of windows, and a few megabytes. */
  private static final int MOST_KEPT = 1 << 17;

  private static final Comparator<Total> MOST_USED_FIRST =
      Comparator.comparingDouble((Total total) -> Double.isNaN(total.mean()) ? 1 : -total.mean())
          .thenComparingLong(total -> -total.load().messages)
          .thenComparing(total -> total.link().getName());

  private final RunView run;
  private final Routes routes;
  private final Query query;
  private final Windowing windows;
  private final List<NetworkLink> links;

  public LinkLoads(RunView run, Routes routes, Query query) {
    this.run = run;
    this.routes = routes;
    this.query = query;
    windows = Windowing.of(run, query, Windowing.MOST_BY_DEFAULT);
    links = routes.links();
  }

  public Windowing windows() {
    return windows;
  }

  /** The links that carried something, the most used first. */
  public List<Total> ranking() {
    return query.isWholeRun() ? run.once(Whole.class, same -> new Whole(rank())).ranking() : rank();
  }

  private List<Total> rank() {
    Load[] loads = new Load[links.size()];
    double[] peaks = new double[links.size()];
    Arrays.fill(peaks, Double.NaN);
    each(
        (window, link, load, utilisation) -> {
          if (loads[link] == null) {
            loads[link] = new Load();
          }
          loads[link].add(load.messages, load.unsized, load.bytes, load.nanos);
          if (Double.isNaN(peaks[link]) || utilisation > peaks[link]) {
            peaks[link] = utilisation;
          }
        });
    List<Total> totals = new ArrayList<>();
    for (int id = 0; id < loads.length; id++) {
      if (loads[id] != null) {
        double mean = loads[id].utilisation(links.get(id), run.duration(query));
        double peak = Double.isNaN(mean) || mean > 1 ? mean : peaks[id];
        totals.add(new Total(id, links.get(id), loads[id], mean, peak));
      }
    }
    totals.sort(MOST_USED_FIRST);
    return totals;
  }

  /** Shows, in the order of time, each link in each window in which a message was on it. */
  public void each(Visitor visitor) {
    if (links.isEmpty()) {
      return;
    }
    for (Windowing block : windows.blocks(links.size())) {
      Load[] loads =
          query.isWholeRun() && windows.count() * links.size() <= MOST_KEPT
              ? run.once(WholeGrid.class, same -> new WholeGrid(Arrays.asList(gather(block).loads)))
                  .loads
                  .toArray(Load[]::new)
              : gather(block).loads;
      for (int cell = 0; cell < loads.length; cell++) {
        if (loads[cell] != null) {
          long window = block.first() + cell / links.size();
          int link = cell % links.size();
          long span = block.scope().overlap(window, run.start(), run.end());
          // Messages are taken to flow at a constant rate, which can put more in a window than
          // fits.
          visitor.accept(
              window,
              link,
              loads[cell],
              Math.min(1, loads[cell].utilisation(links.get(link), span)));
        }
      }
    }
  }

  private Grid gather(Windowing block) {
    Grid stored = new Grid(block);
    run.unmerged(
        Flows.MEASURE,
        block.query(),
        (rows, row) -> stored.whole = stored.whole && Flows.replay(rows, row, stored));
    Grid grid = stored.whole ? stored : new Grid(block);
    Consumer<Rows> spread = messages -> Transit.spread(messages, block.scope(), grid);
    if (!stored.whole) {
      run.scan(Fact.MESSAGES, block.query(), spread);
    }
    Unreceived.scan(run, routes, block.query(), spread);
    return grid;
  }

  /** A load for each link in each window of a block. */
  private final class Grid implements Transit.Sink {
    final Load[] loads;
    boolean whole = true;
    private final long first;
    private long lastSender = NONE;
    private long lastReceiver = NONE;
    private int[] route = {};

    Grid(Windowing block) {
      first = block.first();
      loads = new Load[(int) block.count() * links.size()];
    }

    @Override
    public void add(
        long window,
        long sender,
        long receiver,
        long messages,
        long unsized,
        long bytes,
        long nanos) {
      if (sender != lastSender || receiver != lastReceiver) {
        lastSender = sender;
        lastReceiver = receiver;
        route = routes.betweenRanks(sender, receiver);
      }
      if (!query.keepsLink(sender, receiver)) {
        return;
      }
      int base = (int) (window - first) * links.size();
      for (int link : route) {
        if (loads[base + link] == null) {
          loads[base + link] = new Load();
        }
        loads[base + link].add(messages, unsized, bytes, (double) nanos);
      }
    }
  }
}
