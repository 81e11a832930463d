package io.echogram.ingest.collector;

import com.carrotsearch.hppc.LongObjectHashMap;
import io.echogram.schemas.MpiCall;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a rank's handles stand for. An MPI gives one handle to all that is complete at once, and may
 * give a handle out again before the thread that freed it has said so: hence a queue for each.
 */
final class Requests {
  /** What a persistent request does each time that it is started. */
  record Plan(Item item, MpiCall call) {}

  final Map<Long, Plan> persistent = new HashMap<>();

  /** By message, the receives that a matched probe has begun. */
  final Map<Long, Operation> found = new HashMap<>();

  private final LongObjectHashMap<Deque<List<Operation>>> active = new LongObjectHashMap<>();

  void add(long handle, List<Operation> operations) {
    Deque<List<Operation>> queue = active.get(handle);
    if (queue == null) {
      queue = new ArrayDeque<>(1);
      active.put(handle, queue);
    }
    queue.add(operations);
  }

  /** Empty for a request that is not active, or is for something that is only timed. */
  List<Operation> peek(long handle) {
    Deque<List<Operation>> queue = active.get(handle);
    return queue == null ? List.of() : queue.getFirst();
  }

  List<Operation> take(long handle) {
    Deque<List<Operation>> queue = active.get(handle);
    if (queue != null && queue.size() == 1) {
      active.remove(handle);
    }
    return queue == null ? List.of() : queue.removeFirst();
  }
}
