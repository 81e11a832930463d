/**
 * The rows that matching produces and the stores keep: messages, waits and matched collective
 * calls.
 */
package io.echogram.analysis.fact;
