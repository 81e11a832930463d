package io.echogram.ingest.record;

import io.echogram.schemas.anomaly.Anomaly;
import io.echogram.schemas.avro.AnomalyCount;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Counts anomalies by kind, and keeps the first of each. */
final class Anomalies {
  private static final int LONGEST_DETAIL = 500;

  private final Map<String, AnomalyCount> counts = new LinkedHashMap<>();
  private final Supplier<String> position;

  Anomalies(Supplier<String> position) {
    this.position = position;
  }

  AnomalyCount count(Anomaly kind, String detail) {
    return count(kind, counts.containsKey(kind.kind()) ? "" : position.get(), detail);
  }

  AnomalyCount count(Anomaly kind, String where, String detail) {
    AnomalyCount count = counts.get(kind.kind());
    if (count == null) {
      String kept =
          detail.length() > LONGEST_DETAIL ? detail.substring(0, LONGEST_DETAIL) + "..." : detail;
      count =
          new AnomalyCount(kind.kind(), kind.severity().label(), 0L, where, kept, kind.remedy());
      counts.put(kind.kind(), count);
    }
    count.setCount(count.getCount() + 1);
    return count;
  }

  List<AnomalyCount> soFar() {
    return counts.values().stream()
        .map(
            c ->
                new AnomalyCount(
                    c.getKind(),
                    c.getSeverity(),
                    c.getCount(),
                    c.getFirstPosition(),
                    c.getDetail(),
                    c.getRemedy()))
        .toList();
  }
}
