/** A run's main loop, and its steps and memory over time. */
package io.echogram.analysis.progress;
