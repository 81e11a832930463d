package io.echogram.processor.core;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.RivalWaits;
import io.echogram.schemas.rows.Packing;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An order to put a stretch of a run's past in order, which {@link Trimmer} gives and {@link
 * Upkeep} follows.
 *
 * @param startedMs as in the partition's state, since a name can be used again
 * @param settled rival waits to store, or null
 * @param dropBefore the time before which detail is to go, if {@code settled} is null
 */
public record Trim(long startedMs, RivalWaits.@Nullable Stretch settled, long dropBefore) {
  /** The header that has it, on a record of the events topic whose key is the run. */
  public static final String HEADER = "echogram-trim-v1";

  private static final int FIXED_BYTES = 3 * Long.BYTES;

  public static Trim decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    long startedMs = in.getLong();
    long from = in.getLong();
    long until = in.getLong();
    return in.hasRemaining()
        ? new Trim(
            startedMs,
            new RivalWaits.Stretch(
                from, until, Fact.WAITS.widen(Packing.unpack(bytes, FIXED_BYTES))),
            0)
        : new Trim(startedMs, null, until);
  }

  public byte[] encode() {
    byte[] waits =
        settled == null ? new byte[0] : Packing.pack(settled.waits(), 0, settled.waits().size());
    return ByteBuffer.allocate(FIXED_BYTES + waits.length)
        .putLong(startedMs)
        .putLong(settled == null ? 0 : settled.from())
        .putLong(settled == null ? dropBefore : settled.until())
        .put(waits)
        .array();
  }
}
