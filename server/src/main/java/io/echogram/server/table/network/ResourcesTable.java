package io.echogram.server.table.network;

import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;
import static io.echogram.server.table.Parameter.WINDOW;

import io.echogram.analysis.network.ResourceUse;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.Container;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The resources table. */
public final class ResourcesTable extends Table {
  private static final Parameter CONTAINER =
      new Parameter("container", "Only containers of this name.");
  private static final Parameter VARIABLE = new Parameter("variable", "Only this variable.");

  public ResourcesTable() {
    super(
        "resources",
        "The time-weighted mean of each Paje variable of each container, in each window in which it has a value.",
        List.of(
            FROM,
            TO,
            WINDOW,
            RANK,
            CONTAINER,
            VARIABLE,
            new Parameter("by", "window (the default), or run for one row over the whole range.")),
        List.of(
            WindowColumns.START,
            WindowColumns.END,
            text("container", "The host, link or other container."),
            text("variable", "The variable."),
            number("mean", "Its mean over the part of the window in which it has a value."),
            number("integral", "Its integral over the window, in its own unit times seconds."),
            number("covered_s", "The length of that part."),
            text("container_type", "The kind of container.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Catalog names = run.catalog();
    ResourceUse.forEach(
        run,
        query,
        use -> {
          Container container = names.containers().get(use.container());
          out.seconds(use.start())
              .seconds(use.end())
              .text(container.getName())
              .text(names.variables().get(use.variable()).getName())
              .real(use.area() / (double) use.covered())
              .real(use.area() / 1e9)
              .seconds(use.covered())
              .text(container.getType());
        });
  }
}
