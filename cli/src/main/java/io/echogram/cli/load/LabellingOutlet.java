package io.echogram.cli.load;

import io.echogram.ingest.record.Outlet;
import io.echogram.schemas.Labels;
import io.echogram.schemas.avro.Definitions;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.TraitKind;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives a run its labels with its first batch. One that Echogram has recorded also gets its number
 * of ranks, as they appear.
 */
final class LabellingOutlet implements Outlet {
  private static final String RANKS = "ranks";

  private final Outlet outlet;
  private final boolean countsRanks;
  private final Map<String, String> unsent;
  private final BitSet ranks = new BitSet();

  LabellingOutlet(Outlet outlet, Map<String, String> labels, boolean countsRanks) {
    this.outlet = outlet;
    this.countsRanks = countsRanks && !labels.containsKey(RANKS) && labels.size() < Labels.MOST;
    unsent = new HashMap<>(labels);
  }

  @Override
  public int partitions() {
    return outlet.partitions();
  }

  @Override
  public History history() {
    return outlet.history();
  }

  @Override
  public void send(List<EventBatch> batches) {
    Definitions defined = batches.get(0).getDefinitions();
    if (countsRanks && defined != null) {
      int before = ranks.cardinality();
      defined.getTraits().stream()
          .filter(trait -> trait.getKind() == TraitKind.RANK)
          .forEach(trait -> ranks.set(trait.getContainer()));
      if (ranks.cardinality() > before) {
        unsent.put(RANKS, Integer.toString(ranks.cardinality()));
      }
    }
    batches.forEach(batch -> batch.setLabels(Map.copyOf(unsent)));
    unsent.clear();
    outlet.send(batches);
  }
}
