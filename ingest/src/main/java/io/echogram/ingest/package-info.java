/** Tells a trace's format, and opens its reader. */
package io.echogram.ingest;
