/**
 * Reduces a run to what fits the dashboard's timeline and matrix, and finds the call or message
 * that is selected there.
 */
package io.echogram.analysis.view;
