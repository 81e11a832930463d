package io.echogram.server.table.view;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.text;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.view.Axis;
import io.echogram.schemas.Values;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import java.util.List;

/** The axis table. */
public final class AxisTable extends ViewTable {
  public AxisTable() {
    super(
        "axis",
        "The groups along a side of the matrix, or down the timeline.",
        List.of(
            new Parameter("of", "ranks (the default) for the matrix, or lanes for the timeline."),
            SPAN,
            GROUPS,
            ONLY,
            OPEN),
        List.of(
            integer("group", "Its number, by which other tables refer to it."),
            integer("position", "That of its first member on the whole axis."),
            integer("members", "How many ranks or lanes it holds."),
            text("first_rank", "The rank of its first member."),
            text("last_rank", "That of its last."),
            text("lane", "The thread or state type, where the group is one lane."),
            integer("depth", "The depth in its call stack, where that lane is opened.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Catalog names = run.catalog();
    Axis axis =
        query.choice("of", "ranks", "lanes").equals("ranks")
            ? Axis.ofRanks(names, query, SPAN.name())
            : Axis.ofLanes(run, query);
    for (int group = 0; group < axis.groups(); group++) {
      List<Axis.Entry> members = axis.members(group);
      int lane = members.size() == 1 ? members.get(0).lane() : NONE;
      out.integer(group)
          .integer(axis.position(group))
          .integer(members.size())
          .text(names.name(members.get(0).rank()))
          .text(names.name(members.get(members.size() - 1).rank()))
          .text(lane == NONE ? null : names.lanes().get(lane).getName())
          .integer(axis.isOpened(group) ? members.get(0).depth() : Values.UNKNOWN);
    }
  }
}
