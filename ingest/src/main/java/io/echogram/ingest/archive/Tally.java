package io.echogram.ingest.archive;

import static java.util.stream.Collectors.joining;

import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.anomaly.ArchiveAnomalies;
import java.util.HashMap;
import java.util.Map;

/** Counts an archive's event records, and those of them that no table uses. */
public final class Tally {
  private final Map<String, long[]> skipped = new HashMap<>();
  private long events;

  public void event() {
    events++;
  }

  /** {@code what} is one of a few fixed phrases, such as "file I/O". */
  public void skip(String what) {
    skipped.computeIfAbsent(what, key -> new long[1])[0]++;
  }

  public void report(TraceSink sink) {
    sink.describe("events", Long.toString(events));
    String detail =
        skipped.entrySet().stream()
            .map(kind -> kind.getKey() + ": " + kind.getValue()[0])
            .sorted()
            .collect(joining(", "));
    long total = skipped.values().stream().mapToLong(count -> count[0]).sum();
    sink.anomalies(ArchiveAnomalies.SKIPPED_RECORD, total, detail);
  }
}
