/** What all modules share: limits, names, units and the catalogue of MPI calls. */
package io.echogram.schemas;
