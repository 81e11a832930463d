package io.echogram.server.http;

import io.echogram.processor.Pipeline;
import io.echogram.server.monitor.Metrics;

/** Where Prometheus scrapes. */
final class MetricsRoute {
  private MetricsRoute() {}

  static ApiRoute of(Pipeline pipeline) {
    Metrics metrics = new Metrics(pipeline);
    return ApiRoute.get(
        "/metrics",
        "The pipeline's health, and the totals and busiest links of running runs, for Prometheus.",
        "text/plain",
        ApiRoute.TEXT,
        ctx -> ctx.contentType(Metrics.MEDIA_TYPE).result(metrics.scrape()));
  }
}
