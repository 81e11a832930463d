/** Turns a reader's events into batches of rows, each with its position and digest. */
package io.echogram.ingest.record;
