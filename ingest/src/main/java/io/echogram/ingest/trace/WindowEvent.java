package io.echogram.ingest.trace;

import io.echogram.schemas.rows.WindowRow;
import org.jspecify.annotations.Nullable;

/**
 * What a checked rank does on a window.
 *
 * @param inCall how long it had been in the call
 * @see WindowRow
 */
public record WindowEvent(
    int window,
    int site,
    long inCall,
    WindowRow.Event event,
    WindowRow.Epoch epoch,
    long epochNumber,
    int target,
    @Nullable String reduction,
    @Nullable String type,
    long displacement) {}
