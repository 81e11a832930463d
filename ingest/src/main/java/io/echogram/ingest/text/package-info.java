/** What the readers of traces in text share. */
package io.echogram.ingest.text;
