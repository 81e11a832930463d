package io.echogram.server.table.time;

import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.WINDOW;

import io.echogram.analysis.predict.Advice;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.TimeSplit;
import io.echogram.analysis.time.UnknownWaits;
import io.echogram.schemas.Values;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The efficiency table. */
public final class EfficiencyTable extends Table {
  private static final Parameter BY =
      new Parameter("by", "window (the default), or run for one row over the whole range.");

  public EfficiencyTable() {
    super(
        "efficiency",
        "How well the MPI ranks use each window. u is a rank's time in computing and I/O. The run's time leaves start-up out.",
        List.of(FROM, TO, WINDOW, BY),
        List.of(
            number("window_start_s", "The window's start."),
            number("window_end_s", "Its end."),
            number("load_balance", "mean(u) / max(u); null if no rank computes."),
            number("communication_efficiency", "max(u) / the run's time in the window."),
            number("parallel_efficiency", "Their product."),
            number("compute_s", "The time outside MPI and I/O, over all ranks."),
            number("wait_s", "The time in MPI waiting for another rank."),
            number("mpi_s", "The rest of the time in MPI."),
            number(
                "in_mpi_s", "wait_s and mpi_s together, which is known even where they are not."),
            number(
                "serialisation_efficiency",
                "max(u) / the run's time on an ideal network. Only for a finished run, with by=run."),
            number(
                "transfer_efficiency",
                "That time / the run's time. The two multiply to communication_efficiency."),
            Column.note(),
            number(
                "thread_efficiency",
                "The useful share of all threads' time while their rank computes."),
            number("hybrid_efficiency", "That times parallel_efficiency."),
            number("io_s", "The time in MPI-IO and POSIX I/O, over all ranks."),
            number("startup_s", "The time in starting and ending MPI.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    String doubt = UnknownWaits.of(run).why();
    if (query.choice("by", "window", "run").equals("run")) {
      Advice replay = run.isRunning() ? null : Advice.of(run, query);
      write(TimeSplit.whole(run, query), doubt, replay, out);
    } else {
      TimeSplit.windows(run, query, split -> write(split, doubt, null, out));
    }
  }

  private static void write(
      TimeSplit split, @Nullable String doubt, @Nullable Advice replay, RowWriter out) {
    if (!split.ranks().isEmpty()) {
      out.seconds(split.start()).seconds(split.end()).real(split.loadBalance());
      out.real(split.communicationEfficiency()).real(split.parallelEfficiency());
      out.seconds(split.total().compute());
      long waiting = split.total().waiting();
      long rest = split.total().mpi();
      boolean known = doubt == null || waiting + rest == 0;
      out.seconds(known ? waiting : Values.UNKNOWN).seconds(known ? rest : Values.UNKNOWN);
      out.seconds(waiting + rest)
          .real(replay == null ? Double.NaN : replay.serialisation(split))
          .real(replay == null ? Double.NaN : replay.transfer(split));
      String why = !known ? doubt : replay == null ? null : replay.whyNot();
      out.text(why == null && !split.categorised() ? TimeSplit.UNCATEGORISED : why);
      out.real(split.threadEfficiency()).real(split.hybridEfficiency());
      out.seconds(split.categorised() ? split.total().io() : Values.UNKNOWN);
      out.seconds(split.categorised() ? split.total().startup() : Values.UNKNOWN);
    }
  }
}
