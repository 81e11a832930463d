/** Finds errors and performance problems in the traced program, and words them as findings. */
package io.echogram.analysis.check;
