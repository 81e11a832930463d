package io.echogram.processor.store;

import io.echogram.analysis.measure.Scope;
import io.echogram.schemas.rows.Packing;
import io.echogram.schemas.rows.Rows;
import org.jspecify.annotations.Nullable;

/**
 * What has been done to the past of a run in one partition. The times are those of {@link
 * io.echogram.analysis.run.Horizon}.
 *
 * @param withdrawn how many of its first records have been withdrawn from the messages topic
 * @param freed how many pages have left the store since its first detail did
 */
public record Trimmed(long detailFrom, long settledUntil, long withdrawn, long freed) {
  static Trimmed decode(byte @Nullable [] stored) {
    if (stored == null) {
      return new Trimmed(Scope.EARLIEST, Scope.EARLIEST, 0, 0);
    }
    Rows row = Packing.unpack(stored, 0);
    return new Trimmed(row.get(0, 0), row.get(0, 1), row.get(0, 2), row.get(0, 3));
  }

  byte[] encode() {
    Rows row = new Rows(4, 1);
    row.add(detailFrom, settledUntil, withdrawn, freed);
    return Packing.pack(row, 0, 1);
  }
}
