/** One run as queries see it: its names, its state, and its facts and cells from all partitions. */
package io.echogram.analysis.run;
