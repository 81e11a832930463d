/** Starts a SimGrid simulation so that its trace can be read while it runs. */
package io.echogram.ingest.simgrid.live;
