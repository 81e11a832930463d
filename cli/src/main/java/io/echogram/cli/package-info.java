/**
 * The commands and their options. Each puts readers, a host and tables together, and holds no
 * analysis.
 */
package io.echogram.cli;
