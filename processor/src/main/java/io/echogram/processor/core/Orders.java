package io.echogram.processor.core;

import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import java.util.List;
import java.util.Map;

/** Makes the batches that hold no events, and do something to a run as a whole. */
public final class Orders {
  private Orders() {}

  public static EventBatch of(String run, Action action) {
    EventBatch order = new EventBatch();
    order.setRun(run);
    order.setAction(action);
    order.setSource("");
    order.setSourceId("");
    order.setSections(List.of());
    order.setLabels(Map.of());
    order.setAnomalies(List.of());
    return order;
  }

  /**
   * Changes the labels of a run that exists. Anomalies that are set on it are added to the run's.
   */
  public static EventBatch labels(String run, Map<String, String> changes) {
    EventBatch order = of(run, Action.APPEND);
    order.setOnlyLabels(true);
    order.setLabels(changes);
    return order;
  }
}
