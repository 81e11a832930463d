/**
 * The host of the servers: the Kafka Streams topology, its RocksDB stores and the topics that it
 * writes.
 */
package io.echogram.processor.topology;
