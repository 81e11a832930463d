/** Aggregates of messages: totals, latencies and unmatched ends. */
package io.echogram.analysis.measure.message;
