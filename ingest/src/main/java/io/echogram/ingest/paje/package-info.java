/** Reads Paje traces. */
package io.echogram.ingest.paje;
