/** How runs are laid out in a partition's key-value store, and how they are written and read. */
package io.echogram.processor.store;
