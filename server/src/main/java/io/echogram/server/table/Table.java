package io.echogram.server.table;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import java.util.ArrayList;
import java.util.List;

/**
 * A table, defined once for its file, its route and the API's description. Its rows and their order
 * must not depend on batches or partitions.
 */
public abstract class Table {
  private final String name;
  private final String description;
  private final List<Parameter> parameters;
  private final List<Column> columns;

  /**
   * @param parameters those that narrow or shape it
   */
  protected Table(
      String name, String description, List<Parameter> parameters, List<Column> columns) {
    this.name = name;
    this.description = description;
    this.parameters = parameters;
    this.columns = columns;
  }

  public abstract void write(RunView run, Query query, RowWriter out);

  /** A large table is paged over HTTP, and is written to a result folder only on request. */
  public boolean isLarge() {
    return false;
  }

  /** A view is shaped for drawing, and is not written to a result folder. */
  public boolean isView() {
    return false;
  }

  public final String name() {
    return name;
  }

  public final String description() {
    return description;
  }

  public final List<Parameter> parameters() {
    return parameters;
  }

  public final List<Column> columns() {
    return columns;
  }

  /** The rows in memory, for tables that are known to be small. */
  public final List<Row> rows(RunView run, Query query) {
    List<Row> rows = new ArrayList<>();
    write(run, query, Row.writer(columns, rows::add));
    return rows;
  }
}
