/**
 * Works out results from a run's rows, in plain Java without Kafka or HTTP. {@code Measures} lists
 * the aggregates that are stored.
 */
package io.echogram.analysis;
