package io.echogram.ingest.collector;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.StartOrder;
import io.echogram.ingest.trace.Argument;
import io.echogram.ingest.trace.Collective;
import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.anomaly.ArchiveAnomalies;
import io.echogram.schemas.anomaly.CollectorAnomalies;
import io.echogram.schemas.rows.ArgumentRow;
import io.echogram.schemas.rows.EndFlags;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** One recorded rank: begins and ends its operations, which its threads share. */
public final class MpiRank {
  private static final List<String> TRANSFERS = List.of("put", "get", "atomic");
  private static final String FREED_OR_FAILED =
      "the rank freed a receive before it was complete, or one failed";

  final MpiJob job;
  final int container;
  final Requests requests = new Requests();
  final PostedReceives receives;
  final Leaks leaks = new Leaks();
  final WindowItems windows = new WindowItems(this);
  final int number;
  boolean checked;

  /** Whether its recording has the idling of its threads, which those before format 3 lack. */
  boolean recordsIdling;

  boolean sampled;
  long transfers;

  /** How many threads beside its first may call MPI, as far as is known. */
  IntSupplier threads = () -> 0;

  /** The flags of the next receive, if a probe has chosen its message; else NONE. */
  int probed = Values.NONE;

  /** Tells why it ends, should it not get through MPI_Finalize: a program can survive a signal. */
  @Nullable Runnable lastWords;

  /** Whether it has left MPI_Finalize, and has no session open. */
  boolean finalized;

  private boolean inWorld;
  private int sessions;
  private long finalizeEntered = Values.UNKNOWN;
  private boolean leaksReported;

  /** How many of its receives are {@link Operation#freed} and not yet known to be complete. */
  private int freedReceives;

  private final TraceSink sink;
  private final PersistentGroups persistentGroups = new PersistentGroups();
  private final IntObjectHashMap<MpiGroup> groups = new IntObjectHashMap<>();
  private final StartOrder<Collective> collectives;
  private final IntLongHashMap ordinals = new IntLongHashMap();
  private final IntIntHashMap lanes = new IntIntHashMap(1);
  private long begun;
  private long born = Long.MAX_VALUE;

  /**
   * @param number its rank in MPI_COMM_WORLD
   */
  public MpiRank(MpiJob job, int number) {
    this.job = job;
    this.number = number;
    sink = job.sink;
    container = job.container(number);
    receives = new PostedReceives(sink);
    collectives = new StartOrder<>(job.room, sink::collective);
  }

  /** That of one of its threads' files. */
  int lane(int thread) {
    if (!lanes.containsKey(thread)) {
      lanes.put(
          thread,
          isWorker(thread)
              ? sink.worker(container, "thread " + thread)
              : sink.lane(container, "thread " + thread));
    }
    return lanes.get(thread);
  }

  /** Says that it has had calls that are not among the records. */
  public void beganBefore() {
    born = Long.MIN_VALUE;
  }

  /**
   * Passes on all that is held back. What the rank was waiting for stays as it is.
   *
   * @param finalized whether it has left MPI_Finalize
   */
  public void finish(boolean finalized) {
    if (finalizeEntered != Values.UNKNOWN && sessions == 0) {
      reportLeaks(finalizeEntered);
    }
    receives.flush();
    collectives.finish();
    if (!finalized && lastWords != null) {
      lastWords.run();
    }
    if (freedReceives > 0) {
      sink.omitsReceives(container, FREED_OR_FAILED);
    } else if (finalized && receives.open().findAny().isPresent()) {
      sink.omitsReceives(container, "the rank posted a receive and never completed it");
    }
  }

  private boolean isWorker(int thread) {
    return recordsIdling && thread > 0;
  }

  /** Whether a lane is idle outside its calls, so that all its work needs a frame. */
  boolean isWorkerLane(int lane) {
    return recordsIdling && lane != lane(0);
  }

  void finalizing(long time) {
    finalizeEntered = time;
  }

  /** Follows the calls that start and end MPI. */
  void returned(MpiCall call, boolean succeeded, long time) {
    if (call.kind() == MpiCall.Kind.FINALIZE) {
      inWorld = false;
    } else if (call.kind() != MpiCall.Kind.OTHER || !succeeded) {
      return;
    } else {
      switch (call.name()) {
        case "MPI_Init", "MPI_Init_thread" -> inWorld = true;
        case "MPI_Session_init" -> sessions++;
        case "MPI_Session_finalize" -> sessions--;
        default -> {
          return;
        }
      }
    }
    finalized = !inWorld && sessions <= 0;
    // Only now, since the callbacks inside these calls free handles too.
    if (finalized) {
      reportLeaks(call.kind() == MpiCall.Kind.FINALIZE ? finalizeEntered : time);
    }
  }

  private void reportLeaks(long time) {
    if (!leaksReported) {
      leaksReported = true;
      leaks.report(this, checked, time);
    }
  }

  /** Takes a receive whose request is freed while it may still be waiting for its message. */
  void freeReceive(Operation receive, int lane, long time) {
    if (receive.isWildcard()) {
      sink.anomaly(
          ArchiveAnomalies.UNCERTAIN_ORDER,
          "a receive from any source or with any tag was freed, so its message is not known");
      end(receive, null, lane, time);
    } else {
      receive.freed = true;
      freedReceives++;
    }
  }

  /** Hears of the first record of each thread. */
  void began(long time) {
    if (time < born) {
      born = time;
      sink.started(container, time);
    }
  }

  void define(RecordView communicator) throws Damage {
    groups.put(communicator.number(), job.group(communicator));
  }

  /** A communicator, window or file by the collector's number for it. */
  @Nullable MpiGroup group(int defined) {
    return groups.get(defined);
  }

  /** What a persistent request that the rank has just made begins at each start. */
  Begun plan(Begun made) {
    MpiGroup group = groups.get(made.item().communicator());
    return group == null
        ? made
        : new Begun(made.item(), made.site(), made.typed(), persistentGroups.of(made, group));
  }

  /** Hears of a probe, which chooses the message of the next receive. */
  void probe(Item asked) {
    probed = wildcards(asked) | (asked.peer() == Item.ANY ? EndFlags.PROBED : 0);
  }

  private @Nullable MpiGroup groupOf(Begun origin) {
    return origin.group() != null ? origin.group() : groups.get(origin.item().communicator());
  }

  /** Null for what is no operation, as with MPI_PROC_NULL or arguments that MPI refuses. */
  @Nullable Operation begin(Begun origin, int lane, long time) {
    Item item = origin.item();
    MpiGroup group = groupOf(origin);
    if (group == null) {
      return null;
    }
    if (item.kind() == Item.COLLECTIVE) {
      return beginCollective(origin, group, lane, time);
    }
    int peer = peer(group, item.peer());
    boolean receiving = item.kind() != Item.SEND && item.kind() != Item.TRANSFER;
    if ((peer == Values.NONE && !(receiving && item.peer() == Item.ANY))
        || item.tag() < (receiving ? Item.ANY : 0)
        || item.bytes() < 0) {
      return null;
    }
    if (item.kind() == Item.TRANSFER) {
      sink.transfer(
          container,
          peer,
          TRANSFERS.get(Math.min(item.tag(), TRANSFERS.size() - 1)),
          item.bytes(),
          time);
      return null;
    }
    int communicator = group.id();
    Operation operation = new Operation(origin, group, origin.call(), peer, begun++, lane, time);
    if (item.kind() == Item.SEND) {
      End send = sink.send(container, lane, time);
      send.peer = peer;
      send.tag = item.tag();
      send.bytes = item.bytes();
      send.communicator = communicator;
      send.awaited = !item.blocks() && !item.is(Item.BUFFERED);
      send.bufferedBelow = item.is(Item.SYNCHRONOUS) ? 0 : job.buffering.below(container, peer);
      send.endFlags =
          item.is(Item.SYNCHRONOUS)
              ? EndFlags.SYNCHRONOUS
              : item.is(Item.BUFFERED) ? EndFlags.BUFFERED : 0;
      send.type = signature(origin);
      operation.end = send;
      sink.emit(send);
    } else if (item.kind() == Item.PROBE) {
      if (origin.call().kind() == MpiCall.Kind.PROBE) {
        probe(item);
      }
    } else {
      operation.endFlags = probed != Values.NONE ? probed : wildcards(item);
      probed = Values.NONE;
      receives.post(operation);
    }
    return operation;
  }

  /**
   * @param status what MPI said of it; null if it ends without a word, as when it is freed
   */
  void end(Operation operation, @Nullable Item status, int lane, long time) {
    operation.over = true;
    if ((status != null && operation.item.kind() != Item.SEND)
        || operation.item.kind() == Item.COLLECTIVE) {
      leaks.heard();
    }
    boolean cancelled = status != null && status.is(Item.CANCELLED);
    if (cancelled) {
      sink.anomaly(ArchiveAnomalies.CANCELLED_REQUEST, "the program cancelled a request");
    }
    switch (operation.item.kind()) {
      case Item.SEND -> {
        End send = Objects.requireNonNull(operation.end);
        if (send.awaited) {
          sink.completed(send, status == null ? null : sink.completing(lane, time));
        }
        if (cancelled) {
          sink.anomaly(
              ArchiveAnomalies.UNCERTAIN_ORDER, "a send was cancelled after it was counted");
          sink.omitsReceives(send.peer, "a send to this rank was cancelled");
        }
      }
      case Item.RECEIVE, Item.FOUND -> {
        if (status == null) {
          sink.omitsReceives(container, FREED_OR_FAILED);
        } else if (!cancelled) {
          receive(operation, status, lane, time);
          completeFreedBefore(operation, time);
        }
        receives.settle(operation);
      }
      case Item.COLLECTIVE -> {
        StartOrder.Place<Collective> place = collectives.take(operation.order);
        if (place != null) {
          collectives.settle(
              place, collective(operation, true).completed(time, sink.completing(lane, time)));
        }
      }
      default -> {}
    }
  }

  /** Messages do not overtake, so a later one on their channel shows that they have had theirs. */
  private void completeFreedBefore(Operation receive, long time) {
    if (freedReceives == 0 || receive.end == null) {
      return;
    }
    for (Operation freed : receives.freedBefore(receive, receive.end)) {
      freedReceives--;
      freed.over = true;
      receive(freed, new Item(Item.DONE, 0, 0, 0, 0, Values.UNKNOWN, 0), Values.NONE, time);
      receives.settle(freed);
    }
  }

  private static int wildcards(Item asked) {
    int bits =
        (asked.peer() == Item.ANY ? EndFlags.ANY_SOURCE : 0)
            | (asked.tag() == Item.ANY ? EndFlags.ANY_TAG : 0);
    return bits == 0 ? EndFlags.NAMED : bits;
  }

  private static @Nullable String signature(Begun origin) {
    Begun.Typed type = origin.type();
    return type == null ? null : Objects.requireNonNullElse(type.name(), "");
  }

  private void receive(Operation receive, Item status, int lane, long time) {
    int peer = receive.peer != Values.NONE ? receive.peer : peer(receive.group, status.peer());
    if (peer != Values.NONE) {
      End end = sink.receive(container, lane, time);
      end.peer = peer;
      end.tag = receive.item.tag() == Item.ANY ? status.tag() : receive.item.tag();
      // MPICH leaves the status of an MPI_Isendrecv empty.
      end.bytes =
          status.bytes() < 0 || receive.call.kind() == MpiCall.Kind.ISENDRECV
              ? Values.UNKNOWN
              : status.bytes();
      end.communicator = receive.group.id();
      end.posted = receive.begun;
      end.type = signature(receive.origin);
      end.endFlags = receive.endFlags;
      Begun.Typed room = receive.origin.type();
      if (status.is(Item.TRUNCATED) && room != null) {
        end.endFlags |= EndFlags.TRUNCATED;
        end.bytes = room.item().bytes();
      }
      receive.end = end;
    }
  }

  private Operation beginCollective(Begun origin, MpiGroup group, int lane, long time) {
    Item item = origin.item();
    MpiCall call = origin.call();
    int root = group.isInter() ? Values.NONE : group.peer(number, item.peer());
    MpiCall named =
        item.is(Item.PERSISTENT)
            ? MpiCall.of(call.name().replace("_init", "")).nonblocking()
            : call;
    Operation operation = new Operation(origin, group, named, root, begun++, lane, time);
    // The arguments of a persistent collective have been compared when it was made.
    operation.ordinal =
        declare(
            item.is(Item.PERSISTENT) ? new Begun(item, origin.site(), List.of(), group) : origin,
            time);
    // Should it never return, it is still compared with the other members' calls.
    collectives.start(operation.order, time, collective(operation, false));
    return operation;
  }

  /** Puts a collective of more members in the place of one that has begun. */
  Operation replace(Operation begun, Begun wider) {
    MpiGroup group = groups.get(wider.item().communicator());
    return group == null
        ? begun
        : new Operation(
            wider, group, begun.call, Values.NONE, begun.order, begun.lane, begun.begun);
  }

  /** Tells a collective's arguments if the checks are on, and then gives its ordinal. */
  long declare(Begun origin, long time) {
    MpiGroup group = groupOf(origin);
    if (!checked || group == null) {
      return Values.UNKNOWN;
    }
    List<Argument> arguments = new ArrayList<>();
    String reduction = null;
    for (Begun.Typed each : origin.typed()) {
      if (each.item().kind() == Item.REDUCTION) {
        reduction = each.name();
      } else {
        arguments.add(
            new Argument(
                each.item().is(Item.RECEIVING) ? ArgumentRow.TAKES : ArgumentRow.GIVES,
                group.peer(number, each.item().peer()),
                each.name(),
                each.item().bytes()));
      }
    }
    arguments.add(
        new Argument(
            ArgumentRow.CALL,
            group.isInter() ? Values.NONE : group.peer(number, origin.item().peer()),
            reduction,
            0));
    long ordinal = ordinals.addTo(group.id(), 1) - 1;
    sink.arguments(container, origin.site().id(), group.id(), ordinal, time, arguments);
    return ordinal;
  }

  private Collective collective(Operation call, boolean returned) {
    Item item = call.item;
    boolean moves =
        (item.bytes() > 0 && item.handle() > 0) || call.call.name().equals("MPI_Barrier");
    return new Collective(
        container,
        Values.NONE,
        call.group.id(),
        call.call.name(),
        call.peer,
        call.begun,
        call.begun,
        Math.max(0, item.bytes()),
        Math.max(0, item.handle()),
        item.blocks(),
        null,
        returned && moves && !call.group.isInter());
  }

  private int peer(MpiGroup group, int place) {
    int peer = group.peer(number, place);
    if (peer == Values.NONE && group.has(number, place)) {
      sink.anomaly(
          CollectorAnomalies.OUTSIDE_WORLD,
          "rank-" + number + " communicates with a process of another job");
    }
    return peer;
  }
}
