/**
 * Which calls form one collective operation, and whom each member needs. The rules for sends are in
 * {@link io.echogram.schemas.SendMode}.
 */
package io.echogram.analysis.mpi;
