/** Aggregates of time: calls, waits and matched collective calls. */
package io.echogram.analysis.measure.time;
