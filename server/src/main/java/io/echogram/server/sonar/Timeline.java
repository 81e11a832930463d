package io.echogram.server.sonar;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.CollectiveRow;
import io.echogram.schemas.rows.Rows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** One rank's sends, receives and collective calls, in the order of time. */
record Timeline(int rank, Rows events) {
  static final int TIME = 0;
  static final int KIND = 1;
  static final int BYTES = 2;
  private static final int WIDTH = 3;

  /** In the order of the sections of SONAR's files. A collective call is two events. */
  enum Kind {
    SEND("P2P Send"),
    RECEIVE("P2P Recv"),
    COLLECTIVE_SEND("Coll. Send"),
    COLLECTIVE_RECEIVE("Coll. Recv");

    final String title;

    Kind(String title) {
      this.title = title;
    }
  }

  boolean is(int event, Kind kind) {
    return events.get(event, KIND) == kind.ordinal();
  }

  /** The timelines of some ranks, in their order, from one pass over the stored facts. */
  static List<Timeline> of(RunView run, int[] ranks) {
    Gatherer gatherer = new Gatherer(ranks);
    run.scan(Fact.MESSAGES, Query.ALL, gatherer::addMessages);
    run.scan(Fact.UNMATCHED, Query.ALL, gatherer::addMessages);
    run.scan(Fact.COLLECTIVES, Query.ALL, gatherer::addCalls);
    return IntStream.of(ranks).mapToObj(gatherer::take).toList();
  }

  private static final class Gatherer {
    private final Map<Integer, Rows> byRank = new HashMap<>();

    Gatherer(int[] ranks) {
      IntStream.of(ranks).forEach(rank -> byRank.put(rank, new Rows(WIDTH)));
    }

    void addMessages(Rows rows) {
      for (MessageRow message = new MessageRow(rows); message.next(); ) {
        if (!message.isCollective()) {
          long bytes = message.bytes();
          long arrived = bytes + message.sizeDifference();
          add(message.sender(), message.sent(), Kind.SEND, bytes);
          add(message.receiver(), message.received(), Kind.RECEIVE, arrived);
        }
      }
    }

    void addCalls(Rows rows) {
      for (CollectiveRow call = new CollectiveRow(rows); call.next(); ) {
        int rank = call.rank();
        long start = call.start();
        add(rank, start, Kind.COLLECTIVE_SEND, call.sentBytes());
        add(rank, start, Kind.COLLECTIVE_RECEIVE, call.receivedBytes());
      }
    }

    Timeline take(int rank) {
      Rows events = Objects.requireNonNull(byRank.remove(rank));
      Rows sorted = new Rows(WIDTH, events.size());
      for (int event : events.order(TIME, KIND, BYTES)) {
        sorted.add(events, event);
      }
      return new Timeline(rank, sorted);
    }

    private void add(int rank, long time, Kind kind, long bytes) {
      Rows events = byRank.get(rank);
      if (events != null && time != UNKNOWN) {
        events.add(time, kind.ordinal(), bytes);
      }
    }
  }
}
