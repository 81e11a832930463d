package io.echogram.schemas;

/** The names of the variables that tell what a rank got of its machine. They are stored. */
public final class Usage {
  /** A counter for each thread, in seconds. */
  public static final String CPU_TIME = "cpu_time";

  /** A counter for each thread: the seconds in which it was ready, but had no processor. */
  public static final String STARVED_TIME = "starved_time";

  /** A level of the rank: its resident bytes. */
  public static final String MEMORY = "memory";

  /** A level of the rank: the bytes left on its node, or in its job's cgroup if that has fewer. */
  public static final String MEMORY_LEFT = "memory_left";

  private Usage() {}
}
