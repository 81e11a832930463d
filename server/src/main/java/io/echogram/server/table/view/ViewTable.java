package io.echogram.server.table.view;

import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.Table;
import java.util.List;

/** A table shaped for drawing: however large the run, its answer is small, by grouping. */
abstract class ViewTable extends Table {
  static final Parameter ONLY =
      new Parameter("only", "Only the lanes of these ranks, with commas.");
  static final Parameter OPEN =
      new Parameter(
          "open",
          "The ranks whose lanes get a row for each depth of their call stack, with commas.");
  static final Parameter GROUPS =
      new Parameter("groups", "The most groups along an axis: 64 unless given, at most 100.");
  static final Parameter SPAN =
      new Parameter("span", "Only these positions along the axis, counted from 0, as in 16-31.");
  static final Parameter CALL = new Parameter("call", "The id of a call, as other tables give it.");
  static final Parameter AT = new Parameter("at", "A time, in the place of an id.");

  ViewTable(String name, String description, List<Parameter> parameters, List<Column> columns) {
    super(name, description, parameters, columns);
  }

  @Override
  public final boolean isView() {
    return true;
  }
}
