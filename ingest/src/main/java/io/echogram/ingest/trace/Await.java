package io.echogram.ingest.trace;

/**
 * One thing that a call under way is waiting for.
 *
 * @param kind as in {@link io.echogram.schemas.rows.Layout.Await}
 * @param peer a container; NONE for any source; of a collective, the root
 * @param tag UNKNOWN for any
 */
public record Await(int kind, int peer, long tag, int communicator) {}
