package io.echogram.ingest.simgrid;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.collector.MpiRank;
import io.echogram.ingest.collector.MpiThread;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.rows.CompletingCall;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rank of an SMPI trace, and what it is doing. */
public final class SmpiRank {
  /** The end of a link as written, before it is known whether it is a double. */
  record Arrival(int peer, int source, int tag, int label, long line) {}

  final int container;
  final int number;
  final Inbox inbox;
  final OpenReceives open = new OpenReceives();
  final OpenSends sends;
  final List<Arrival> arrivals = new ArrayList<>();

  int lane = NONE;
  int depth;
  MpiCall call = MpiCall.NOT_MPI;
  int callDepth;
  long entered;

  /** When any state was last entered or left. */
  long changed = UNKNOWN;

  /** When the latest MPI_Test returned, if no other call has come since. */
  long polled = UNKNOWN;

  /** The program's own link starts and ends in the current call, or else in the last. */
  int starts;

  int ends;
  int firstPeer;
  long lastArrival;

  /** An MPI_Wait has just returned whose receive was already written within it. */
  boolean expectsDouble;

  /** The call just left, if what it was depends on whether a receive is written after it. */
  MpiCall unsettled = MpiCall.NOT_MPI;

  @Nullable CompletingCall lastStay;
  boolean hasTested;
  boolean finalized;
  boolean stopped;

  // Null unless the trace has the records of Echogram's preloaded library.
  @Nullable MpiRank records;
  @Nullable MpiThread recorded;

  SmpiRank(int container, int number, Inbox inbox, OpenSends sends) {
    this.sends = sends;
    this.container = container;
    this.number = number;
    this.inbox = inbox;
  }

  public int container() {
    return container;
  }

  /** Whether it is in a call that Echogram's own records tell. */
  public boolean isInRecordedCall() {
    return recorded != null && recorded.call() != null;
  }
}
