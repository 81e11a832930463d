/** Interprets the Paje traces of SimGrid, and repairs what SMPI writes wrongly or leaves out. */
package io.echogram.ingest.simgrid;
