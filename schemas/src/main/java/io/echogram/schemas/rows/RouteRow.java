package io.echogram.schemas.rows;

import io.echogram.schemas.rows.Layout.Route;

/** One hop between two hosts, which are text ids. Sent once for each pair that communicates. */
public final class RouteRow extends RowView<RouteRow> {
  public static final IdColumns IDS =
      IdColumns.EMPTY
          .with(IdKind.TEXT, Route.FROM_HOST, Route.TO_HOST)
          .with(IdKind.NETWORK_LINK, Route.NETWORK_LINK);

  public RouteRow(Rows rows) {
    super(rows, Route.WIDTH);
  }

  public int fromHost() {
    return (int) get(Route.FROM_HOST);
  }

  public int toHost() {
    return (int) get(Route.TO_HOST);
  }

  public int hop() {
    return (int) get(Route.HOP);
  }

  public int networkLink() {
    return (int) get(Route.NETWORK_LINK);
  }
}
