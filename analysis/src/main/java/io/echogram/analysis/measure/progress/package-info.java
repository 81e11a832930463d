/** Measures of a run's steps and health. Their shelves are 112 to 127. */
package io.echogram.analysis.measure.progress;
