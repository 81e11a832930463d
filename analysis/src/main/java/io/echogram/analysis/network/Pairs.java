package io.echogram.analysis.network;

import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.network.PairLoad;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import java.util.List;

/** The traffic of a query between ranks, and between their hosts. */
public final class Pairs {
  // The columns of the cells between hosts. They are those of PairLoad, as far as they go.
  public static final int FROM_HOST = PairLoad.SENDER;
  public static final int TO_HOST = PairLoad.RECEIVER;

  private Pairs() {}

  /** Cells of {@link PairLoad}; none for a run without a platform. */
  public static Cells ofRanks(RunView run, Routes routes, Query query) {
    if (!routes.hasHosts()) {
      return PairLoad.MEASURE.newCells();
    }
    Cells pairs = run.cells(PairLoad.MEASURE, query);
    Rows unreceived = unreceived(run, routes, query).rows();
    for (int row = 0; row < unreceived.size(); row++) {
      pairs.merge(unreceived, row, unreceived.get(row, PairLoad.SENDER));
    }
    return pairs;
  }

  /** The part of those that {@link Unreceived} estimates. */
  public static Cells unreceived(RunView run, Routes routes, Query query) {
    Cells pairs = PairLoad.MEASURE.newCells();
    Rows kept = new Rows(Fact.MESSAGES.width());
    Unreceived.scan(
        run,
        routes,
        query,
        messages -> {
          kept.clear();
          for (MessageRow message = new MessageRow(messages); message.next(); ) {
            if (query.keepsLink(message.sender(), message.receiver())) {
              kept.add(messages, message.row());
            }
          }
          PairLoad.MEASURE.add(Fact.MESSAGES, kept, run.scope(query), pairs);
        });
    return pairs;
  }

  public static Cells ofHosts(RunView run, Routes routes, Query query) {
    Cells ranks = ofRanks(run, routes, query);
    Cells hosts = new Cells(2, List.of(SUM, SUM, SUM));
    for (int pair = 0; pair < ranks.size(); pair++) {
      int from = routes.host(ranks.get(pair, PairLoad.SENDER));
      int to = routes.host(ranks.get(pair, PairLoad.RECEIVER));
      if (from != NONE && to != NONE) {
        int offset = pair * ranks.rows().width() + PairLoad.MESSAGES;
        hosts.fold(hosts.at(from, to), ranks.rows().array(), offset);
      }
    }
    return hosts;
  }

  public static long bytes(Cells pairs, int pair) {
    return Load.knownBytes(
        pairs.get(pair, PairLoad.MESSAGES),
        pairs.get(pair, PairLoad.UNSIZED),
        pairs.get(pair, PairLoad.BYTES));
  }
}
