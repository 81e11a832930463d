/**
 * Follows each thread's steps as its calls are recorded, and writes small rows of its steps,
 * pauses, slowdowns and growing memory. A row depends on one rank's events alone, so it is the same
 * live and replayed, and however the run is cut into sources. The analyses compare the ranks.
 */
package io.echogram.ingest.progress;
