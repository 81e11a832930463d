/** Tables of time, waits, findings and predictions, and the comparison of two runs. */
package io.echogram.server.table.time;
