package io.echogram.ingest.otf2;

import io.echogram.ingest.archive.ArchiveFiles;
import io.echogram.ingest.archive.Tally;
import io.echogram.ingest.trace.TraceSink;

/**
 * What all locations of an archive share while it is read.
 *
 * @param recordsCancels false where a send need not be held back, since no cancel would show
 */
record Archive(
    Anchor anchor,
    Otf2Definitions definitions,
    Topology topology,
    Otf2Ids catalogue,
    ArchiveFiles files,
    Tally tally,
    boolean recordsCancels,
    TraceSink sink) {}
