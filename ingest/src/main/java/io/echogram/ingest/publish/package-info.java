/**
 * Sends a run's batches to Kafka, and reads from there how far it has come, to resume it or to wait
 * for it.
 */
package io.echogram.ingest.publish;
