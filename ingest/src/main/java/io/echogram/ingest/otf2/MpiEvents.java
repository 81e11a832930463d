package io.echogram.ingest.otf2;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.schemas.anomaly.ArchiveAnomalies.UNDEFINED_REFERENCE;
import static io.echogram.schemas.anomaly.ArchiveAnomalies.UNFINISHED_COLLECTIVE;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.StartOrder.Place;
import io.echogram.ingest.trace.Collective;
import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.MpiCall;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decodes one location's messages, collectives and one-sided transfers. */
final class MpiEvents {
  /** By OTF2's numbers. Those after these create or free something, under many names. */
  private static final List<String> BLOCKING =
      Stream.of(
              ("Barrier Bcast Gather Gatherv Scatter Scatterv Allgather Allgatherv Alltoall"
                      + " Alltoallv Alltoallw Allreduce Reduce Reduce_scatter Scan Exscan"
                      + " Reduce_scatter_block")
                  .split(" "))
          .map(name -> "MPI_" + name)
          .toList();

  private static final List<String> NONBLOCKING =
      BLOCKING.stream().map(name -> MpiCall.of(name).nonblocking().name()).toList();

  private static final int ROOT_IS_SELF = -2;

  private final Archive archive;
  private final TraceSink sink;
  private final Otf2Records in;
  private final LocalDefinitions local;
  private final Rank rank;
  private final int lane;
  private long collectiveStart = UNKNOWN;

  MpiEvents(Archive archive, Otf2Records in, LocalDefinitions local, Rank rank, int lane) {
    this.archive = archive;
    this.sink = archive.sink();
    this.in = in;
    this.local = local;
    this.rank = rank;
    this.lane = lane;
  }

  void message(boolean send, boolean nonblocking, long time) throws Damage {
    in.beginBody();
    int peerRank = in.c32();
    int comm = in.c32();
    int tag = in.c32();
    long bytes = in.c64();
    long request = nonblocking ? in.c64() : 0;
    in.endBody();

    End end = null;
    Communicator communicator = communicator(comm);
    int peer = peer(communicator, peerRank);
    if (communicator != null && peer != NONE) {
      int own = rank.container;
      end = send ? sink.send(own, lane, time) : sink.receive(own, lane, time);
      end.peer = peer;
      end.communicator = communicator.group(own);
      end.tag = tag;
      end.bytes = size(bytes);
    }
    if (nonblocking && !send) {
      rank.receiveCompleted(request, end);
    } else if (nonblocking && archive.recordsCancels()) {
      if (end != null) {
        end.awaited = true;
      }
      rank.sends.start(request, time, end);
    } else if (end != null) {
      (send ? rank.sends : rank.receives).add(end);
    }
  }

  void collectiveBegin(long time) {
    dropOpenCollective();
    collectiveStart = time;
  }

  /** EZTrace begins nonblocking collectives as if they blocked, and never ends them. */
  void dropOpenCollective() {
    if (collectiveStart != UNKNOWN) {
      sink.anomaly(UNFINISHED_COLLECTIVE, "a collective has no recorded end");
      collectiveStart = UNKNOWN;
    }
  }

  /** {@code function} is the one entered last. */
  void collectiveEnd(boolean blocking, String function, long time) throws Damage {
    in.beginBody();
    int operation = in.u8();
    int comm = in.c32();
    int root = in.c32();
    long sent = in.c64();
    long received = in.c64();
    long request = blocking ? 0 : in.c64();
    in.endBody();

    Place<Collective> place = null;
    long start = time;
    if (blocking) {
      start = collectiveStart == UNKNOWN ? time : collectiveStart;
      collectiveStart = UNKNOWN;
    } else if ((place = rank.collectives.take(request)) != null) {
      start = place.started();
    } else {
      rank.collectives.claimOverdue();
    }
    Collective call = null;
    Communicator communicator = communicator(comm);
    if (communicator == null) {
      sink.anomaly(UNDEFINED_REFERENCE, "a collective's communicator is not defined");
    } else {
      int own = rank.container;
      // The call open on the lane is this one only now, and only if it blocks.
      boolean inItsCall = blocking && rank.collectives.isNext(null);
      call =
          new Collective(
                  own,
                  inItsCall ? lane : NONE,
                  communicator.group(own),
                  operationName(operation, blocking, function),
                  root == ROOT_IS_SELF ? own : communicator.peer(own, root),
                  start,
                  time,
                  size(sent),
                  size(received),
                  blocking)
              .completed(time, sink.completing(lane, time));
    }
    if (place != null) {
      rank.collectives.settle(place, call);
    } else if (call != null) {
      rank.collectives.add(call);
    }
  }

  void transfer(String kind, long time) throws Damage {
    in.beginBody();
    int window = local.global(LocalDefinitions.WINDOW, in.c32());
    int targetRank = in.c32();
    long bytes;
    if (kind.equals("atomic")) {
      in.u8(); // which operation
      bytes = Math.max(0, in.c64()) + Math.max(0, in.c64());
    } else {
      bytes = in.c64();
    }
    in.endBody();
    int target = peer(archive.topology().communicatorOfWindow(window), targetRank);
    if (target != NONE) {
      sink.transfer(rank.container, target, kind, size(bytes), time);
    }
  }

  private @Nullable Communicator communicator(int localId) {
    return archive.topology().communicator(local.global(LocalDefinitions.COMM, localId));
  }

  /** The container at the other end; where there is none, the record is accounted for. */
  private int peer(@Nullable Communicator communicator, int peerRank) {
    // MPI_PROC_NULL is -2 in Open MPI and -1 in MPICH.
    if (peerRank == -1 || peerRank == -2) {
      archive.tally().skip("traffic with MPI_PROC_NULL");
      return NONE;
    }
    if (communicator == null) {
      sink.anomaly(UNDEFINED_REFERENCE, "a message's communicator or window is not defined");
      return NONE;
    }
    int peer = communicator.peer(rank.container, peerRank);
    if (peer == NONE) {
      sink.anomaly(UNDEFINED_REFERENCE, "a message's communicator has no rank " + peerRank);
    }
    return peer;
  }

  private static String operationName(int operation, boolean blocking, String function) {
    if (operation < BLOCKING.size()) {
      return (blocking ? BLOCKING : NONBLOCKING).get(operation);
    }
    return blocking && function.startsWith("MPI_") ? function : "collective " + operation;
  }

  private static long size(long bytes) {
    return bytes < 0 ? UNKNOWN : bytes;
  }
}
