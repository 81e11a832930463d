package io.echogram.ingest.collector;

import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.cursors.ObjectCursor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What a rank's handles stand for. An MPI gives one handle to all that is complete at once, and may
 * give a handle out again before the thread that freed it has said so: hence a queue for each.
 */
final class Requests {
  /**
   * @param site the call that made or started it
   */
  record Active(List<Operation> operations, int variable, int site) {}

  private static final int LONGEST_SEARCH = 64;

  final Map<Long, Begun> persistent = new HashMap<>();

  /** By message, the receives that a matched probe has begun. */
  final Map<Long, Operation> found = new HashMap<>();

  private final LongObjectHashMap<Deque<Active>> active = new LongObjectHashMap<>();

  void add(Item request, List<Operation> operations, int site) {
    Deque<Active> queue = active.get(request.handle());
    if (queue == null) {
      queue = new ArrayDeque<>(1);
      active.put(request.handle(), queue);
    }
    queue.add(new Active(operations, request.variable(), site));
  }

  /** Empty for a request that is not active, or is for something that is only timed. */
  List<Operation> peek(long handle) {
    Deque<Active> queue = active.get(handle);
    return queue == null ? List.of() : queue.getFirst().operations;
  }

  /** The latest that was put in the same variable, or else the oldest. */
  List<Operation> take(Item request) {
    Deque<Active> queue = active.get(request.handle());
    if (queue == null) {
      return List.of();
    }
    if (queue.size() == 1) {
      return active.remove(request.handle()).getFirst().operations;
    }
    Iterator<Active> latest = queue.descendingIterator();
    for (int tried = 0; tried < LONGEST_SEARCH && latest.hasNext(); tried++) {
      Active each = latest.next();
      if (each.variable == request.variable()) {
        latest.remove();
        return each.operations;
      }
    }
    return queue.removeFirst().operations;
  }

  /** In no order. */
  List<Active> allActive() {
    List<Active> all = new ArrayList<>();
    active
        .values()
        .forEach((Consumer<ObjectCursor<Deque<Active>>>) queue -> all.addAll(queue.value));
    return all;
  }
}
