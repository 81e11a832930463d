package io.echogram.server.table.time;

import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.WINDOW;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.RankUsage;
import io.echogram.analysis.time.TimeSplit;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.schemas.Values;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;
import java.util.function.Consumer;

/** The balance table. */
public final class BalanceTable extends Table {
  private static final Parameter BY =
      new Parameter("by", "run (the default) for the range as a whole, or window.");

  public BalanceTable() {
    super(
        "balance",
        "Each MPI rank's time, split into computing, waiting for a partner, the rest of MPI, I/O and start-up.",
        List.of(FROM, TO, WINDOW, RANK, BY),
        List.of(
            text("rank", "The rank."),
            number("compute_s", "Its time outside MPI and I/O, however many of its threads work."),
            number("wait_s", "Its time in MPI waiting for another rank."),
            number("mpi_s", "The rest of its time in MPI, without I/O and start-up."),
            number("window_start_s", "The start of the range, or of the window."),
            number("window_end_s", "Its end."),
            number(
                "in_mpi_s", "wait_s and mpi_s together, which is known even where they are not."),
            Column.note(),
            number("io_s", "Its time in MPI-IO and POSIX I/O, without waits for other ranks."),
            number("idle_s", "The time that its threads had no work, added up over them."),
            number(
                "startup_s", "Its time in MPI_Init, and in MPI_Finalize once all ranks are there."),
            number(
                "cpu_s",
                "The CPU time of its threads, in MPI too. Null unless the collector recorded it."),
            number(
                "starved_s",
                "The time in which they were ready, but had no processor; likewise. It is a part of the other times.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    UnknownWaits unknownWaits = UnknownWaits.of(run);
    boolean whole = query.choice("by", "run", "window").equals("run");
    RankUsage usage = whole ? RankUsage.whole(run, query) : RankUsage.byWindow(run, query);
    Consumer<TimeSplit> writer =
        split -> {
          for (TimeSplit.Share share : split.ranks()) {
            if (query.keepsRank(share.rank())) {
              out.text(run.catalog().name(share.rank()));
              String doubt = unknownWaits.why(share.rank());
              boolean known = doubt == null || share.waiting() + share.mpi() == 0;
              out.seconds(share.compute())
                  .seconds(known ? share.waiting() : Values.UNKNOWN)
                  .seconds(known ? share.mpi() : Values.UNKNOWN);
              out.seconds(split.start())
                  .seconds(split.end())
                  .seconds(share.waiting() + share.mpi())
                  .text(!known ? doubt : split.categorised() ? null : TimeSplit.UNCATEGORISED);
              for (long time : new long[] {share.io(), share.idle(), share.startup()}) {
                out.seconds(split.categorised() ? time : Values.UNKNOWN);
              }
              RankUsage.Use use = usage.of(share.rank(), split.start());
              out.seconds(use.cpu()).seconds(use.starved());
            }
          }
        };
    if (whole) {
      writer.accept(TimeSplit.whole(run, query));
    } else {
      TimeSplit.windows(run, query, writer);
    }
  }
}
