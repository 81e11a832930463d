/** Starts an MPI job with the collector loaded into its ranks. */
package io.echogram.ingest.job;
