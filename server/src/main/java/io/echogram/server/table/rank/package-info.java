/** Tables of each rank's traffic and counters, and of the trace's description. */
package io.echogram.server.table.rank;
