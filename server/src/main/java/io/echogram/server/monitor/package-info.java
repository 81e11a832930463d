/** Metrics of the server and of its runs, for Prometheus. */
package io.echogram.server.monitor;
