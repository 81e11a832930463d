/** Writes a run in other tools' formats: Chrome trace, Parquet and pj_dump. */
package io.echogram.server.export;
