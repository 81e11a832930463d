/** Lists many runs, and compares them in sweeps. */
package io.echogram.server.runs;
