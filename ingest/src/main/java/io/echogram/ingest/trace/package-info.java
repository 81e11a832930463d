/** The interface between the readers of all formats and the recorder. */
package io.echogram.ingest.trace;
