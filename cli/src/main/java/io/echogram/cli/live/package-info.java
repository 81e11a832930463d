/** Runs a job or a simulation, or follows a growing trace, and feeds a run as the events come. */
package io.echogram.cli.live;
