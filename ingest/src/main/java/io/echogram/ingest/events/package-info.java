/** Reads Echogram's own event format, from JSON lines or from the input topic. */
package io.echogram.ingest.events;
