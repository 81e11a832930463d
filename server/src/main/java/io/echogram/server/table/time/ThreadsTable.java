package io.echogram.server.table.time;

import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.ThreadTime;
import io.echogram.analysis.time.Threads;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The threads table. */
public final class ThreadsTable extends Table {
  public ThreadsTable() {
    super(
        "threads",
        "Each thread's time in a job with worker threads. The parts add up to its rank's life.",
        List.of(FROM, TO, RANK),
        List.of(
            text("rank", "The rank."),
            text("thread", "Its main thread, or one that shares the work."),
            number("useful_s", "Its time in the program's own work."),
            number("idle_s", "Its time without work, or waiting for another thread."),
            number("in_mpi_s", "Its time in MPI, waiting or not."),
            number("io_s", "Its time in MPI-IO and POSIX I/O."),
            number("startup_s", "Its time in starting and ending MPI.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    if (!Threads.of(run).isHybrid()) {
      return;
    }
    for (ThreadTime thread : ThreadTime.of(run, query)) {
      if (query.keepsRank(thread.rank())) {
        out.text(run.catalog().name(thread.rank()));
        out.text(run.catalog().lanes().get(thread.lane()).getName());
        out.seconds(thread.useful()).seconds(thread.idle()).seconds(thread.mpi());
        out.seconds(thread.io()).seconds(thread.startup());
      }
    }
  }
}
