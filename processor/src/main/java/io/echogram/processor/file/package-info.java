/** The host of the commands that leave only their results: no Kafka, and one temporary file. */
package io.echogram.processor.file;
