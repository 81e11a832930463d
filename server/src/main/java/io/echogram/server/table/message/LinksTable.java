package io.echogram.server.table.message;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.RECEIVER;
import static io.echogram.server.table.Parameter.SENDER;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.TRAFFIC;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.measure.message.Leftovers;
import io.echogram.analysis.measure.message.Traffic;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The links table: the links that have messages, merged with those that have only lone sends. */
public final class LinksTable extends Table {
  private static final Measure MEASURE = Latencies.BY_LINK;

  public LinksTable() {
    super(
        "links",
        "The traffic between each directed pair of ranks.",
        List.of(
            FROM,
            TO,
            SENDER,
            RECEIVER,
            RANK,
            TRAFFIC,
            MessageFilter.TAG,
            MessageFilter.FUNCTION,
            new Parameter(
                "by",
                "link (the default), or tag or function for a row for each of those on a link.")),
        TrafficColumns.join(
            List.of(
                TrafficColumns.LINK,
                TrafficColumns.COUNTS,
                TrafficColumns.LATENCIES,
                List.of(
                    integer(
                        "unmatched_sends", "Sends without a receive; in a running run, in flight."),
                    integer("unmatched_bytes", "Their size."),
                    integer(
                        "collective_messages",
                        "Those of the messages that are inside collectives."),
                    integer("collective_bytes", "Their size."),
                    integer("tag", "With by=tag, the messages' tag."),
                    Column.text(
                        "function",
                        "With by=function, their send_function, as in the table messages.")))));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    MessageFilter filter = new MessageFilter(run, query);
    String by = query.choice("by", "link", "tag", "function");
    if (filter.needsFacts() || !by.equals("link")) {
      new GroupedLinks(run, query, filter, by).write(out);
      return;
    }
    Catalog names = run.catalog();
    LoneSends lone = new LoneSends(run, query);
    run.slices(
        MEASURE,
        query,
        TrafficColumns.filter(MEASURE, query),
        cells -> {
          for (Traffic link = new Traffic(MEASURE, cells); link.next(); ) {
            long id = link.key(0) << 32 | link.key(1);
            lone.writeLinksBefore(id, names, out);
            out.text(names.name(link.key(0))).text(names.name(link.key(1)));
            out.integer(link.messages()).integer(link.bytes());
            TrafficColumns.latencies(link, out);
            lone.writeColumns(id, link.bytes() != UNKNOWN, out);
            out.integer(link.collectiveMessages())
                .integer(link.collectiveBytes())
                .integer(UNKNOWN)
                .text(null);
          }
        });
    lone.writeLinksBefore(Long.MAX_VALUE, names, out);
  }

  /** The unmatched sends of each link, in the table's order. */
  private static final class LoneSends {
    private static final int LINK = 0;
    private static final int SENDS = 1;
    private static final int BYTES = 2;

    private final Rows links = new Rows(3);
    private int next;

    LoneSends(RunView run, Query query) {
      run.slices(
          Leftovers.MEASURE,
          query,
          (rows, row) ->
              rows.get(row, Leftovers.SENDS) == 1 && rows.get(row, Leftovers.RECEIVER) != NONE,
          this::add);
    }

    void writeLinksBefore(long id, Catalog names, RowWriter out) {
      while (next < links.size() && links.get(next, LINK) < id) {
        long link = links.get(next, LINK);
        long noBytes = links.get(next, BYTES) == UNKNOWN ? UNKNOWN : 0;
        out.text(names.name(link >> 32))
            .text(names.name(link & 0xFFFFFFFFL))
            .integer(0)
            .integer(noBytes);
        TrafficColumns.LATENCIES.forEach(column -> out.seconds(UNKNOWN));
        writeColumns(link, false, out);
        out.integer(0).integer(noBytes).integer(UNKNOWN).text(null);
      }
    }

    void writeColumns(long id, boolean sized, RowWriter out) {
      if (next < links.size() && links.get(next, LINK) == id) {
        out.integer(links.get(next, SENDS)).integer(links.get(next++, BYTES));
      } else {
        out.integer(0).integer(sized ? 0 : UNKNOWN);
      }
    }

    private void add(Cells cells) {
      for (int cell : cells.rows().order(Leftovers.SENDER, Leftovers.RECEIVER)) {
        long id = cells.get(cell, Leftovers.SENDER) << 32 | cells.get(cell, Leftovers.RECEIVER);
        int last = links.size() - 1;
        int row = last >= 0 && links.get(last, LINK) == id ? last : links.add(id, 0, UNKNOWN);
        long sends = cells.get(cell, Leftovers.ENDS);
        links.set(row, SENDS, links.get(row, SENDS) + sends);
        if (cells.get(cell, Leftovers.UNSIZED) < sends) {
          links.set(
              row, BYTES, Math.max(0, links.get(row, BYTES)) + cells.get(cell, Leftovers.BYTES));
        }
      }
    }
  }
}
