package io.echogram.server.http;

import io.echogram.processor.Pipeline;
import io.echogram.server.monitor.Metrics;
import io.echogram.server.runs.Overviews;

/** Where Prometheus scrapes. */
final class MetricsRoute {
  private MetricsRoute() {}

  static ApiRoute of(Pipeline pipeline, Overviews overviews) {
    Metrics metrics = new Metrics(pipeline, overviews);
    return ApiRoute.get(
        "/metrics",
        "The pipeline's health, the totals and busiest links of running runs, and the findings of recent ones, for Prometheus.",
        "text/plain",
        ApiRoute.TEXT,
        ctx -> ctx.contentType(Metrics.MEDIA_TYPE).result(metrics.scrape()));
  }
}
