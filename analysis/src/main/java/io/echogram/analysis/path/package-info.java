/** Finds the critical path, and attributes each wait to its root cause. */
package io.echogram.analysis.path;
