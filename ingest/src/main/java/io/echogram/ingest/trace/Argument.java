package io.echogram.ingest.trace;

import org.jspecify.annotations.Nullable;

/**
 * One argument of a collective call.
 *
 * @see io.echogram.schemas.rows.ArgumentRow
 */
public record Argument(int role, int peer, @Nullable String text, long bytes) {}
