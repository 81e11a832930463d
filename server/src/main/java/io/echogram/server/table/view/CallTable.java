package io.echogram.server.table.view;

import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.view.CallFinder;
import io.echogram.analysis.view.CallWaits;
import io.echogram.analysis.view.PathHandover;
import io.echogram.analysis.view.SingleCall;
import io.echogram.analysis.view.SingleWait;
import io.echogram.schemas.Values;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The call table. */
public final class CallTable extends ViewTable {
  private static final List<Column> LINKS =
      List.of(
          Column.number("wait_s", "The part of it in which the rank waited."),
          Column.text("wait_kind", "The kind of its longest wait."),
          Column.text("cause", "The rank that that was for."),
          Column.number("cause_s", "When that rank came."),
          Column.text(
              "before_rank",
              "The rank that the critical path was on before it came to the call; null if the call is off the path."),
          Column.number("before_s", "When it left that rank."),
          Column.note(),
          Column.text("cause_id", "The call with which the cause came."),
          Column.text("cause_function", "Its function."),
          Column.text("before_id", "The call in which the path left that rank."),
          Column.text("before_function", "Its function."));

  public CallTable() {
    super(
        "call",
        "All about one call: that with an id, that of a rank at a time, or one of a function, of a call path or with a kind of wait. No row if there is none.",
        List.of(
            CALL,
            Parameter.RANK,
            new Parameter("lane", "Only the calls of this thread, or Paje state type."),
            AT,
            new Parameter("within", "How far from that time the call may lie."),
            new Parameter("function", "The function, or the FILE:LINE, whose call is looked for."),
            new Parameter("path_id", "The call path whose call is looked for."),
            new Parameter("source", "Only the calls at this FILE:LINE."),
            new Parameter(
                "step",
                "Which of them: next (the default), previous or nearest, from the id or the time; or longest, in the range."),
            new Parameter("wait", "The call with the longest wait of this kind in the range."),
            Parameter.FROM,
            Parameter.TO),
        Stream.of(CallColumns.PLACE, LINKS, CallColumns.PATH).flatMap(List::stream).toList());
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    SingleCall call = CallFinder.find(run, query);
    if (call == null) {
      return;
    }
    Catalog names = run.catalog();
    CallColumns.place(run, call, out);
    CallWaits waits = CallWaits.of(run, call);
    SingleWait wait = waits.longest();
    out.seconds(waits.time())
        .text(wait == null ? null : Wait.KINDS.get(wait.kind()))
        .text(wait == null ? null : names.name(wait.cause()))
        .seconds(wait == null ? Values.UNKNOWN : wait.until());
    PathHandover before = PathHandover.before(run, call);
    out.text(before == null ? null : names.name(before.rank()))
        .seconds(before == null ? Values.UNKNOWN : before.time())
        .text(waits.whyUnknown());
    writeLink(names, wait == null ? null : wait.causeCall(run), out);
    writeLink(names, before == null ? null : before.call(), out);
    CallColumns.path(run, call, out);
  }

  private static void writeLink(Catalog names, @Nullable SingleCall call, RowWriter out) {
    out.text(call == null ? null : call.id().text())
        .text(call == null ? null : names.function(call.site()));
  }
}
