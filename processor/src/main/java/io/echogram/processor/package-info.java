/**
 * One running Kafka Streams instance: its start, where each partition is, and the deletion and
 * expiry of runs.
 */
package io.echogram.processor;
