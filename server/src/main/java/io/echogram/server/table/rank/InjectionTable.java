package io.echogram.server.table.rank;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.WINDOW;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.rank.Injection;
import io.echogram.analysis.measure.rank.Volume;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The injection table. */
public final class InjectionTable extends Table {
  public InjectionTable() {
    super(
        "injection",
        "What each rank sends and receives in each window. A send counts when it is sent.",
        List.of(
            FROM,
            TO,
            WINDOW,
            RANK,
            RankFilter.TRAFFIC,
            new Parameter("by", "rank (the default), or size for a row to each size as well.")),
        List.of(
            number("window_start_s", "The window's start, a multiple of its width."),
            number("window_end_s", "Its end, which it does not include."),
            text("rank", "The rank."),
            integer("sent_messages", "Sends, matched or not."),
            integer("sent_bytes", "Their size, where the trace tells."),
            integer("received_messages", "Receives, matched or not."),
            integer("received_bytes", "Their size."),
            integer("sent_min_bytes", "The smallest message sent."),
            integer("sent_max_bytes", "The largest message sent."),
            integer("received_min_bytes", "The smallest message received."),
            integer("received_max_bytes", "The largest message received."),
            integer("bytes", "With by=size, the size of each of these messages.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    boolean bySize = query.choice("by", "rank", "size").equals("size");
    Injection measure = bySize ? Injection.BY_SIZE : Injection.MEASURE;
    boolean messages = RankFilter.wantsMessages(query);
    boolean collectives = RankFilter.wantsCollectives(query);
    long width = run.scope(query).width();
    run.slices(
        measure,
        RankFilter.byRank(query),
        (rows, row) -> rows.get(row, Injection.COLLECTIVE) == 1 ? collectives : messages,
        slice -> {
          Cells cells = messages && collectives ? together(measure, slice) : slice;
          for (int cell : cells.rows().order(Injection.WINDOW, Injection.RANK, Injection.SIZE)) {
            long start = cells.get(cell, Injection.WINDOW) * width;
            Volume sent = Volume.at(cells, cell, Injection.SENT);
            Volume received = Volume.at(cells, cell, Injection.RECEIVED);
            out.seconds(start).seconds(start + width);
            out.text(run.catalog().name(cells.get(cell, Injection.RANK)));
            out.integer(sent.count()).integer(sent.bytes());
            out.integer(received.count()).integer(received.bytes());
            out.integer(sent.smallest()).integer(sent.largest());
            out.integer(received.smallest()).integer(received.largest());
            out.integer(cells.get(cell, Injection.SIZE));
          }
        });
  }

  /** Adds collective calls to the messages. */
  private static Cells together(Injection measure, Cells apart) {
    Cells sums = measure.newCells();
    for (int cell = 0; cell < apart.size(); cell++) {
      int sum =
          sums.at(
              apart.get(cell, Injection.WINDOW),
              apart.get(cell, Injection.RANK),
              apart.get(cell, Injection.SIZE));
      sums.fold(sum, apart.rows().array(), cell * apart.rows().width() + Injection.SENT);
    }
    return sums;
  }
}
