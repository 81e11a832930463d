/** Reads SimGrid's platform files, and finds the route between two hosts. */
package io.echogram.ingest.simgrid.platform;
