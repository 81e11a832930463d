/** Turns samples of call stacks into calls. */
package io.echogram.ingest.stack;
