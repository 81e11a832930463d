/**
 * Aggregates by rank: message sizes, rates, gaps, collectives, counters and one-sided transfers.
 */
package io.echogram.analysis.measure.rank;
