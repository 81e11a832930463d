/** Aggregates of the traffic that is in transfer between ranks, for runs that have a platform. */
package io.echogram.analysis.measure.network;
