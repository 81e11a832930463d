package io.echogram.server.table.view;

import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.measure.Buckets;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.measure.message.Leftovers;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Doubts;
import io.echogram.schemas.rows.Rows;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The matrix table. */
public final class MatrixTable extends ViewTable {
  public MatrixTable() {
    super(
        "matrix",
        "The traffic between groups of ranks; the axis table names the groups.",
        List.of(
            FROM,
            TO,
            new Parameter("senders", "Only the senders at these positions, as in 16-31."),
            new Parameter("receivers", "Only the receivers at these positions."),
            Axis.GROUPS),
        List.of(
            integer("senders", "The group of senders."),
            integer("receivers", "The group of receivers."),
            integer("messages", "Messages received."),
            integer("bytes", "Their size, where the trace tells."),
            number("latency_mean_s", "The mean of receive stamp minus send stamp."),
            number(
                "wait_s",
                "The time that either end waited for the other; null if the trace cannot tell."),
            integer(
                "unmatched_sends",
                "Sends that have no receive, and are in none of the figures before."),
            integer("unmatched_bytes", "Their size.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Grid grid =
        new Grid(
            Axis.ofRanks(run.catalog(), query, "senders"),
            Axis.ofRanks(run.catalog(), query, "receivers"));
    run.unmerged(Latencies.BY_LINK, query.rangeOnly(), grid::addTraffic);
    Scope scope = run.scope(query);
    run.scan(Fact.WAITS, query.rangeOnly(), waits -> grid.addWaits(waits, scope));
    run.unmerged(Leftovers.MEASURE, query.rangeOnly(), grid::addLoneSends);
    Doubts.of(run).all().stream()
        .filter(doubt -> doubt.family() == Doubts.Family.MESSAGES)
        .forEach(doubt -> grid.doubt(doubt.rank()));
    grid.write(out);
  }

  private static final class Grid {
    private static final int KEYS = Latencies.BY_LINK.keys().size();

    private final Axis senders;
    private final Axis receivers;
    private final int columns;
    private final long[] messages;
    private final long[] unsized;
    private final long[] bytes;
    private final long[] waited;
    private final double[] latency;
    private final long[] lone;
    private final long[] loneBytes;
    private final BitSet doubted = new BitSet();

    Grid(Axis senders, Axis receivers) {
      this.senders = senders;
      this.receivers = receivers;
      columns = receivers.groups();
      int cells = senders.groups() * columns;
      messages = new long[cells];
      unsized = new long[cells];
      bytes = new long[cells];
      waited = new long[cells];
      latency = new double[cells];
      lone = new long[cells];
      loneBytes = new long[cells];
      Arrays.fill(loneBytes, UNKNOWN);
    }

    void addTraffic(Rows links, int row) {
      int cell = cell(links.get(row, 0), links.get(row, 1));
      if (cell != Axis.OUTSIDE) {
        long count = links.get(row, KEYS + Latencies.MESSAGES);
        messages[cell] += count;
        unsized[cell] += links.get(row, KEYS + Latencies.UNSIZED);
        bytes[cell] += links.get(row, KEYS + Latencies.BYTES);
        latency[cell] +=
            (double) Buckets.base(links.get(row, KEYS - 1) >> 1) * count
                + links.get(row, KEYS + Latencies.EXCESS);
      }
    }

    void addLoneSends(Rows ends, int row) {
      int cell = cell(ends.get(row, Leftovers.SENDER), ends.get(row, Leftovers.RECEIVER));
      if (cell != Axis.OUTSIDE && ends.get(row, Leftovers.SENDS) == 1) {
        lone[cell] += ends.get(row, Leftovers.ENDS);
        if (ends.get(row, Leftovers.UNSIZED) < ends.get(row, Leftovers.ENDS)) {
          loneBytes[cell] = Math.max(0, loneBytes[cell]) + ends.get(row, Leftovers.BYTES);
        }
      }
    }

    void doubt(int receiver) {
      if (receivers.ofRank(receiver) != Axis.OUTSIDE) {
        doubted.set(receivers.ofRank(receiver));
      }
    }

    void addWaits(Rows waits, Scope scope) {
      for (WaitRow wait = new WaitRow(waits); wait.next(); ) {
        long kind = wait.kind();
        long rank = wait.rank();
        long cause = wait.cause();
        int cell = kind == Wait.LATE_SENDER ? cell(cause, rank) : cell(rank, cause);
        if (cell != Axis.OUTSIDE && !Wait.isInCollective(kind)) {
          waited[cell] += scope.overlap(wait.start(), wait.end());
        }
      }
    }

    void write(RowWriter out) {
      for (int cell = 0; cell < messages.length; cell++) {
        if (messages[cell] > 0 || waited[cell] > 0 || lone[cell] > 0) {
          out.integer(cell / columns)
              .integer(cell % columns)
              .integer(messages[cell])
              .integer(unsized[cell] == messages[cell] ? UNKNOWN : bytes[cell])
              .seconds(messages[cell] == 0 ? UNKNOWN : Math.round(latency[cell] / messages[cell]))
              .seconds(
                  doubted.get(cell % columns) || (messages[cell] == 0 && waited[cell] == 0)
                      ? UNKNOWN
                      : waited[cell])
              .integer(lone[cell])
              .integer(lone[cell] == 0 ? 0 : loneBytes[cell]);
        }
      }
    }

    private int cell(long sender, long receiver) {
      int row = senders.ofRank(sender);
      int column = receivers.ofRank(receiver);
      return row == Axis.OUTSIDE || column == Axis.OUTSIDE ? Axis.OUTSIDE : row * columns + column;
    }
  }
}
