package io.echogram.ingest.otf2;

import static io.echogram.schemas.anomaly.ArchiveAnomalies.CANCELLED_REQUEST;
import static io.echogram.schemas.anomaly.ArchiveAnomalies.UNCERTAIN_ORDER;
import static io.echogram.schemas.anomaly.ArchiveAnomalies.UNFINISHED_COLLECTIVE;
import static io.echogram.schemas.anomaly.ArchiveAnomalies.UNFINISHED_RECEIVE;

import io.echogram.ingest.archive.StartOrder;
import io.echogram.ingest.archive.StartOrder.Place;
import io.echogram.ingest.trace.Collective;
import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceSink;
import org.jspecify.annotations.Nullable;

/**
 * One process's open requests, which its threads share. MPI pairs receives in the order posted, but
 * a trace names a receive's sender only when it completes; and a send may yet be cancelled.
 */
final class Rank {
  final int container;
  final StartOrder<End> sends;
  final StartOrder<End> receives;
  final StartOrder<Collective> collectives;

  private final TraceSink sink;
  private int liveLocations;
  private long lastTime;
  private long firstTime = Long.MAX_VALUE;

  Rank(int container, StartOrder.Room room, TraceSink sink) {
    this.container = container;
    this.sink = sink;
    sends = new StartOrder<>(room, sink::emit);
    receives = new StartOrder<>(room, sink::emit);
    collectives = new StartOrder<>(room, sink::collective);
  }

  void sendCompleted(long request, int lane, long time) {
    Place<End> place = sends.take(request);
    if (place != null) {
      End send = place.item();
      if (send != null) {
        sink.completed(send, sink.completing(lane, time));
      }
      sends.settle(place, send);
    } else {
      sends.claimOverdue();
    }
  }

  /** {@code end} is null if the request brought no message. */
  void receiveCompleted(long request, @Nullable End end) {
    Place<End> place = receives.take(request);
    if (place != null) {
      if (end != null) {
        end.posted = place.started();
      }
      receives.settle(place, end);
      return;
    }
    if (receives.claimOverdue()) {
      sink.anomaly(UNCERTAIN_ORDER, "a receive completed long after it was posted");
    }
    if (end != null) {
      receives.add(end);
    }
  }

  void cancelled(long request) {
    sink.anomaly(CANCELLED_REQUEST, "the program cancelled a request");
    if (!withdraw(receives, request) && !withdraw(sends, request)) {
      if (sends.claimOverdue()) {
        sink.anomaly(UNCERTAIN_ORDER, "a send may have been cancelled after it was counted");
      } else {
        receives.claimOverdue();
      }
    }
  }

  /** Says that some of this process's sends and receives are not in the archive. */
  void omits(String reason) {
    sink.omitsSends(container, reason);
    sink.omitsReceives(container, reason);
  }

  boolean hasThreads() {
    return liveLocations > 1;
  }

  void addLocation() {
    liveLocations++;
  }

  void locationBegan(long time) {
    if (time < firstTime) {
      firstTime = time;
      sink.started(container, time);
    }
  }

  void locationEnded(long time) {
    lastTime = Math.max(lastTime, time);
    if (--liveLocations > 0) {
      return;
    }
    sends.finish();
    sink.anomalies(
        UNFINISHED_RECEIVE, receives.finish(), "a posted receive has no recorded completion");
    sink.anomalies(UNFINISHED_COLLECTIVE, collectives.finish(), "a collective has no recorded end");
    sink.destroy(container, lastTime);
  }

  private static boolean withdraw(StartOrder<End> order, long request) {
    Place<End> place = order.take(request);
    if (place != null) {
      order.settle(place, null);
    }
    return place != null;
  }
}
