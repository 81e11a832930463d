package io.echogram.server.table.view;

import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.Table;
import java.util.List;

/** A table shaped for drawing: however large the run, its answer is small, by grouping. */
abstract class ViewTable extends Table {
  ViewTable(String name, String description, List<Parameter> parameters, List<Column> columns) {
    super(name, description, parameters, columns);
  }

  @Override
  public final boolean isView() {
    return true;
  }
}
