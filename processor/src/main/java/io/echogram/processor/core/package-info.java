/** What both hosts do with a batch: check its sequence, match, measure and store. */
package io.echogram.processor.core;
