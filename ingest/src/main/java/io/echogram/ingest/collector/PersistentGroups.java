package io.echogram.ingest.collector;

import java.util.HashMap;
import java.util.Map;

/**
 * Persistent collectives and partitioned messages match in the order in which their requests are
 * made, and not in that of their starts, and match nothing else. So each gets a copy of its
 * communicator to itself.
 */
final class PersistentGroups {
  private record Channel(MpiGroup group, int kind, int peer, int tag) {}

  private final Map<Channel, Long> made = new HashMap<>();

  /** The copy for a request that a rank has just made; else the communicator itself. */
  MpiGroup of(Begun plan, MpiGroup group) {
    Item item = plan.item();
    if (item.kind() == Item.COLLECTIVE) {
      return group.copy(next(new Channel(group, item.kind(), 0, 0)));
    }
    return plan.call().name().matches("MPI_P(send|recv)_init")
        ? group.copy(-next(new Channel(group, item.kind(), item.peer(), item.tag())))
        : group;
  }

  private long next(Channel channel) {
    return made.merge(channel, 1L, Long::sum);
  }
}
