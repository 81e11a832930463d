/** Aggregates over facts, kept as cells that can be merged across batches and partitions. */
package io.echogram.analysis.measure;
