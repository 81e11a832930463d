package io.echogram.processor.topology;

/**
 * How the topology works.
 *
 * @param mostWaiting the waiting ends that go from batch to batch in one piece; older ones go to
 *     disk by channel
 * @param lasting false if it ends with its command. Nobody can then read its topics or take over
 *     its store, so it writes no messages, windows or changelog
 * @param largestRecord in bytes
 */
public record Workings(int mostWaiting, boolean lasting, int largestRecord) {}
