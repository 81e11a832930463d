package io.echogram.ingest.simgrid.platform;

import io.echogram.ingest.trace.Network.Link;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Full routing: a route exists only where one is declared. */
class FullZone extends Zone {
  private final Map<Point.Pair, DeclaredRoute> routes = new HashMap<>();

  FullZone(Declaration declaration) {
    super(declaration);
  }

  @Override
  void declare(DeclaredRoute route) {
    if (routes.putIfAbsent(new Point.Pair(route.from(), route.to()), route) != null) {
      throw new Refusal(
          "the route from %s to %s is declared twice (routes are symmetrical by default)"
              .formatted(Refusal.quote(route.from().name()), Refusal.quote(route.to().name())));
    }
  }

  @Override
  Gateways cross(Point from, Point to, List<Link> links, RouteSearch search) {
    DeclaredRoute route = routes.get(new Point.Pair(from, to));
    if (route != null) {
      links.addAll(route.links());
      return route.gateways();
    }
    if (!from.equals(to)) {
      throw noRoute(from, to);
    }
    links.add(search.platform.loopback);
    return Gateways.NONE;
  }
}
