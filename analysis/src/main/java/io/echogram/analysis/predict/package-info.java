/** Predicts a run's time under a change by replaying it, and ranks what to fix first. */
package io.echogram.analysis.predict;
