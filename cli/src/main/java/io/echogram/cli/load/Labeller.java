package io.echogram.cli.load;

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
final class Labeller {
  private static final String RANKS = "ranks";

  private final boolean countsRanks;
  private final Map<String, String> unsent;
  private final BitSet ranks = new BitSet();

  Labeller(Map<String, String> labels, boolean countsRanks) {
    this.countsRanks = countsRanks && !labels.containsKey(RANKS) && labels.size() < Labels.MOST;
    unsent = new HashMap<>(labels);
  }

  void see(List<EventBatch> batches) {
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
  }
}
