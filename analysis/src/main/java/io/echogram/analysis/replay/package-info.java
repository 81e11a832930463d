/**
 * Takes a finished run's ranks through their MPI calls again, for predictions, potential deadlocks
 * and races.
 */
package io.echogram.analysis.replay;
