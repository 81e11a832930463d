/** Selects and sums messages by link, tag and function. */
package io.echogram.analysis.message;
