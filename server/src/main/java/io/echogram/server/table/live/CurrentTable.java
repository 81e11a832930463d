package io.echogram.server.table.live;

import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.RANK;

import io.echogram.analysis.check.Blocked;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Feed;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.OpenCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.Layout;
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The current table. */
public final class CurrentTable extends Table {

  public CurrentTable() {
    super(
        "current",
        "The innermost call that each rank is in. In a finished run, only those never left.",
        List.of(RANK),
        List.of(
            text("rank", "The rank; it has a row for each of its lanes that is in a call."),
            text("function", "The call; null while the rank is in none that is traced."),
            number("since_s", "When it entered the call."),
            number(
                "elapsed_s",
                "From then to the run's latest event, or to the present in a real job that goes on."),
            text("lane", "The thread, or the Paje state type."),
            text("source", "Where the call is made, as FILE:LINE, if the trace tells."),
            text(
                "peer",
                "The rank that the call waits for, if the trace tells; null for any source. Of several, the first."),
            Column.integer("tag", "The tag that it waits for; null for any."),
            text("communicator", "The communicator on which it waits.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Map<Integer, Map<Integer, OpenCall>> calls = OpenCall.byRankAndLane(run);
    boolean running = run.state().getPhase() == Phase.RUNNING;
    long now = running ? Feed.now(run) : run.start();
    Catalog names = run.catalog();
    Blocked blocked = new Blocked(run);
    for (int rank : names.ranks()) {
      if (!query.keepsRank(rank)) {
        continue;
      }
      Map<Integer, OpenCall> lanes = calls.getOrDefault(rank, Map.of());
      lanes.forEach(
          (lane, call) -> {
            out.text(names.name(rank))
                .text(names.function(call.site()))
                .seconds(call.start())
                .seconds(Math.max(call.end(), now) - call.start());
            out.text(names.lanes().get(lane).getName()).text(names.source(call.site()));
            write(
                blocked.of(rank).stream()
                    .filter(need -> need.lane() == lane)
                    .findFirst()
                    .orElse(null),
                names,
                out);
          });
      if (lanes.isEmpty() && running && names.trait(rank, TraitKind.DESTROYED).isEmpty()) {
        out.text(names.name(rank)).text(null).seconds(UNKNOWN).seconds(UNKNOWN);
        write(null, names, out.text(null).text(null));
      }
    }
  }

  private static void write(Blocked.@Nullable Need need, Catalog names, RowWriter out) {
    out.text(
        need == null || need.kind() == Layout.Await.COLLECTIVE ? null : names.name(need.peer()));
    out.integer(need == null || need.kind() == Layout.Await.COLLECTIVE ? UNKNOWN : need.tag());
    out.text(
        need == null || need.communicator() == Values.NONE
            ? null
            : names.groups().get(need.communicator()).name());
  }
}
