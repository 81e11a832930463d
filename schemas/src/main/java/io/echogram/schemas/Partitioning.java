package io.echogram.schemas;

/** Which partition holds what. Stored runs rely on it, so it never changes. */
public final class Partitioning {
  private final int partitions;
  private final int first;

  public Partitioning(String run, int partitions) {
    this.partitions = partitions;
    this.first = Math.floorMod(run.hashCode(), partitions);
  }

  /**
   * The partition of a container or a communicator. That of NONE holds all keyed ends, since each
   * names only its own rank, and the collectives that name no communicator.
   */
  public int of(int id) {
    return (first + id + 1) % partitions;
  }

  /** What stands for an id in a run of many sources, which agree on names alone. */
  public static int sharedId(String name) {
    return name.hashCode() & 0xFFFFFF;
  }
}
