/**
 * What it takes to run a user's program with a library of ours inside it: building that library for
 * the software at hand, keeping track of the processes, and naming the addresses that it reports.
 */
package io.echogram.ingest.preload;
