/**
 * Reads a trace that the user has named into a run, with its options, labels and clock corrections.
 */
package io.echogram.cli.load;
