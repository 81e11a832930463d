/** Reads files and FIFOs that are still being written. */
package io.echogram.ingest.follow;
