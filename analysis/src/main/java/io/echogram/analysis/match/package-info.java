/**
 * Pairs sends with receives and joins collective calls, batch by batch, and finds the waits between
 * them.
 */
package io.echogram.analysis.match;
