package io.echogram.server.sonar;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Message;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Layout.Collective;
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
      for (int row = 0; row < rows.size(); row++) {
        if (!Message.isCollective(rows, row)) {
          long bytes = rows.get(row, Message.BYTES);
          long arrived = bytes + rows.get(row, Message.SIZE_DIFFERENCE);
          add(rows.id(row, Message.SENDER), rows.get(row, Message.SENT), Kind.SEND, bytes);
          add(
              rows.id(row, Message.RECEIVER),
              rows.get(row, Message.RECEIVED),
              Kind.RECEIVE,
              arrived);
        }
      }
    }

    void addCalls(Rows rows) {
      for (int row = 0; row < rows.size(); row++) {
        int rank = rows.id(row, Collective.RANK);
        long start = rows.get(row, Collective.START);
        add(rank, start, Kind.COLLECTIVE_SEND, rows.get(row, Collective.SENT_BYTES));
        add(rank, start, Kind.COLLECTIVE_RECEIVE, rows.get(row, Collective.RECEIVED_BYTES));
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
