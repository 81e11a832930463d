package io.echogram.server.monitor;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;

/** Puts Echogram's own figures into the registry of one scrape, under some labels. */
record Series(MeterRegistry registry, Tags labels) {
  private static final String PREFIX = "echogram.";

  Series with(String label, String value) {
    return new Series(registry, labels.and(label, value));
  }

  void gauge(String name, double value, String help) {
    Gauge.builder(PREFIX + name, () -> value).tags(labels).description(help).register(registry);
  }

  /** Prometheus adds _total to the name. */
  void counter(String name, long value, String help) {
    Counter.builder(PREFIX + name)
        .tags(labels)
        .description(help)
        .register(registry)
        .increment((double) value);
  }
}
