/**
 * Reads what the collector records, from a job's folder or from the comments of a simulation's
 * trace. The collector notes only arguments and handles; what they mean is worked out here.
 */
package io.echogram.ingest.collector;
