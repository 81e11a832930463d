package io.echogram.processor.topology;

/**
 * How the topology works.
 *
 * @param mostWaiting the waiting ends that go from batch to batch in one piece; older ones go to
 *     disk by channel
 * @param feeds whether to publish messages and windows, which is in vain where nobody can read the
 *     topics
 * @param largestRecord in bytes
 */
public record Workings(int mostWaiting, boolean feeds, int largestRecord) {}
