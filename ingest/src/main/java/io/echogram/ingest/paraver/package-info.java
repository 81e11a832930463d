/** Reads Paraver traces, as Extrae writes them and Paraver's cutter and filter leave them. */
package io.echogram.ingest.paraver;
