package io.echogram.analysis.match;

/** One side of a queue of ends that pair in order. Keyed ends have NONE for both ranks. */
public record Channel(int sender, int receiver, long context, long tag, boolean sends) {}
