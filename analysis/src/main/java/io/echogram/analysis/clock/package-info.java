/** Estimates how far the ranks' clocks are apart, from their messages and collectives. */
package io.echogram.analysis.clock;
