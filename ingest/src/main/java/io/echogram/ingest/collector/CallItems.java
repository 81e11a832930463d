package io.echogram.ingest.collector;

import com.carrotsearch.hppc.LongArrayList;
import io.echogram.ingest.trace.Access;
import io.echogram.ingest.trace.Argument;
import io.echogram.ingest.trace.Await;
import io.echogram.ingest.trace.WindowEvent;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.ArgumentRow;
import io.echogram.schemas.rows.Layout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Does what the items of an MPI call say. It serves one call after another. */
final class CallItems {
  /** Enough to show what a call waits for, and few enough to send ten times a second. */
  private static final int MOST_AWAITS = 64;

  /** With the checks on, a deadlock must not hide behind those that are left out. */
  private static final int MOST_CHECKED_AWAITS = 8192;

  private final MpiRank rank;
  private final int lane;
  private final IntFunction<@Nullable String> names;
  private final List<Operation> begun = new ArrayList<>();
  private final LongArrayList awaited = new LongArrayList();
  private final Deque<Begun> plans = new ArrayDeque<>(1);
  private final Deque<List<Operation>> started = new ArrayDeque<>(1);

  private MpiJob.@Nullable Site current;
  private long entered;
  private long entry;
  private @Nullable WindowEvent access;

  /**
   * @param names gives the text that the thread has defined under a number
   */
  CallItems(MpiRank rank, int lane, IntFunction<@Nullable String> names) {
    this.rank = rank;
    this.lane = lane;
    this.names = names;
  }

  /** That of the call that was entered last. */
  MpiJob.Site site() {
    return Objects.requireNonNull(current);
  }

  void enter(CallRecord record, MpiJob.Site site, long time) {
    current = site;
    entered = time;
    entry = time;
    if (rank.checked) {
      access = rank.windows.take(record, new WindowItems.Call(site.id(), entry, names), time);
    }
    List<Begun.Typed> typed = rank.checked ? typed(record) : List.of();
    if (site.call().kind() == MpiCall.Kind.IPROBE) {
      // What it asked for is recorded only with the checks on, and as it returns.
      rank.probed = 0;
    }
    for (Item item : record.items()) {
      switch (item.kind()) {
        case Item.AWAIT -> awaited.add(item.handle());
        case Item.FREED -> release(item, site, time);
        case Item.CANCEL ->
            rank.requests.peek(item.handle()).forEach(operation -> operation.cancelled = true);
        case Item.UNMADE -> rank.leaks.freed(item);
        case Item.START -> start(rank.requests.persistent.remove(item.handle()), site, time);
        case Item.TAKE ->
            take(rank.requests.found.remove(item.handle()), new Begun(item, site, typed), time);
        case Item.SEND, Item.RECEIVE, Item.PROBE, Item.COLLECTIVE, Item.TRANSFER ->
            begin(new Begun(item, site, typed), time);
        default -> {}
      }
    }
  }

  void leave(CallRecord record, long time) {
    if (rank.checked) {
      rank.windows.take(record, new WindowItems.Call(site().id(), entry, names), access, time);
    }
    Item status = null;
    for (Item item : record.items()) {
      if (item.kind() == Item.DONE && item.handle() == 0) {
        status = item;
      } else {
        outcome(item, site(), time);
      }
    }
    while (!started.isEmpty()) {
      begun.addAll(started.remove());
    }
    for (Operation operation : begun) {
      rank.end(operation, status, lane, time);
    }
    begun.clear();
    awaited.clear();
    plans.clear();
  }

  /**
   * What the call waits for, with the rank's other receives, in the order in which all were begun.
   */
  List<Await> awaits() {
    int most = rank.checked ? MOST_CHECKED_AWAITS : MOST_AWAITS;
    Set<Operation> needed = new HashSet<>();
    begun.stream()
        .filter(
            operation ->
                operation.item.blocks() && !operation.over && !operation.item.is(Item.BUFFERED))
        .forEach(needed::add);
    for (int at = 0; at < awaited.size() && needed.size() < most; at++) {
      rank.requests.peek(awaited.get(at)).stream()
          .filter(operation -> !operation.item.is(Item.BUFFERED))
          .forEach(needed::add);
    }
    Stream<Operation> others =
        rank.receives.held().filter(receive -> !needed.contains(receive)).limit(most);
    int threads = rank.threads.getAsInt();
    return Stream.concat(
            Stream.concat(needed.stream(), others)
                .sorted(Comparator.comparingLong(operation -> operation.order))
                .map(operation -> operation.await(needed.contains(operation))),
            threads == 0
                ? Stream.empty()
                : Stream.of(new Await(Layout.Await.THREADS, Values.NONE, threads, Values.NONE)))
        .toList();
  }

  private List<Begun.Typed> typed(CallRecord record) {
    List<Begun.Typed> typed = new ArrayList<>(2);
    for (Item item : record.items()) {
      if (item.kind() == Item.TYPED || item.kind() == Item.REDUCTION) {
        typed.add(new Begun.Typed(item, names.apply(item.tag())));
      }
    }
    return typed;
  }

  private void begin(Begun what, long time) {
    if (what.item().is(Item.PERSISTENT)) {
      plans.add(rank.plan(what));
      if (what.item().kind() == Item.COLLECTIVE) {
        rank.declare(what, time);
      }
      return;
    }
    if (what.item().kind() == Item.TRANSFER && what.typed().size() == 2) {
      List<Argument> ends =
          what.typed().stream()
              .map(
                  end ->
                      new Argument(
                          end.item().is(Item.RECEIVING) ? ArgumentRow.TAKES : ArgumentRow.GIVES,
                          Values.NONE,
                          end.name(),
                          end.item().bytes()))
              .toList();
      rank.job.sink.arguments(
          rank.container, what.site().id(), Values.NONE, rank.transfers++, time, ends);
    }
    Operation operation = rank.begin(what, lane, time);
    if (operation != null) {
      begun.add(operation);
    }
  }

  private void start(@Nullable Begun plan, MpiJob.Site site, long time) {
    Begun known =
        plan != null ? plan : new Begun(new Item(0, 0, Values.NONE, 0, 0, 0, 0), site, List.of());
    Operation operation = rank.begin(known, lane, time);
    plans.add(known);
    started.add(operation == null ? List.of() : List.of(operation));
  }

  private void take(@Nullable Operation found, Begun taking, long time) {
    if (found != null) {
      found.begun = time;
      found.origin = taking;
      begun.add(found);
    }
  }

  private void release(Item request, MpiJob.Site site, long time) {
    for (Operation operation : forget(request)) {
      boolean stillMatches = operation.item.kind() == Item.RECEIVE && !operation.cancelled;
      if (stillMatches) {
        rank.freeReceive(operation, lane, time);
      } else {
        rank.end(operation, null, lane, time);
      }
      if (stillMatches && rank.checked) {
        rank.leaks.freedReceive(site.id(), operation.origin.site().id());
      }
    }
  }

  private List<Operation> forget(Item request) {
    rank.requests.persistent.remove(request.handle());
    return rank.requests.take(request);
  }

  private void outcome(Item item, MpiJob.Site site, long time) {
    switch (item.kind()) {
      case Item.DONE -> {
        for (Operation operation : rank.requests.take(item)) {
          rank.end(operation, item, lane, time);
        }
      }
      case Item.FREED -> forget(item).forEach(operation -> rank.end(operation, null, lane, time));
      case Item.FOUND -> {
        Operation found = rank.begin(new Begun(item, site, List.of()), lane, time);
        if (found != null) {
          rank.requests.found.put(item.handle(), found);
        }
      }
      case Item.COLLECTIVE -> widen(new Begun(item, site, List.of()));
      case Item.PROBE -> rank.probe(item);
      case Item.ACCESS ->
          rank.job.sink.access(
              rank.container,
              new Access(
                  site.id(),
                  String.valueOf(names.apply(item.tag())),
                  Item.accessKind(item.flags()),
                  1,
                  Math.max(0, item.bytes()),
                  time - entered),
              time);
      case Item.REQUEST -> bind(item, site, time);
      case Item.UNMADE -> rank.leaks.freed(item);
      case Item.MADE -> rank.leaks.made(item, site.id());
      default -> {}
    }
  }

  /** MPI_Intercomm_create learns its members only as it returns. */
  private void widen(Begun all) {
    begun.replaceAll(
        local -> local.item.kind() == Item.COLLECTIVE ? rank.replace(local, all) : local);
  }

  private void bind(Item request, MpiJob.Site site, long time) {
    for (Operation operation : begun) {
      operation.begunUntil = time;
    }
    if (plans.isEmpty()) {
      rank.requests.add(request, List.copyOf(begun), site.id());
      begun.clear();
      return;
    }
    rank.requests.persistent.put(request.handle(), plans.remove());
    if (!started.isEmpty()) {
      started.element().forEach(operation -> operation.begunUntil = time);
      rank.requests.add(request, started.remove(), site.id());
    }
  }
}
