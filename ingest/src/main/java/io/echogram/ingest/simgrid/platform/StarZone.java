package io.echogram.ingest.simgrid.platform;

import io.echogram.ingest.trace.Network.Link;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Cluster routing: up the sender's own link, over the backbone if any, down the receiver's. */
class StarZone extends Zone {
  private record Access(Link up, Link down) {}

  private final Map<Point, Access> access = new HashMap<>();
  private final Map<Point, DeclaredRoute> loops = new HashMap<>();
  @Nullable Link backbone;

  StarZone(Declaration declaration) {
    super(declaration);
  }

  final void attach(Point host, Link up, Link down) {
    access.put(host, new Access(up, down));
  }

  @Override
  final void declare(DeclaredRoute route) {
    if (!route.from().equals(route.to())) {
      super.declare(route);
    }
    loops.put(route.from(), route);
  }

  @Override
  Gateways cross(Point from, Point to, List<Link> links, RouteSearch search) {
    Set<Link> distinct = new LinkedHashSet<>();
    DeclaredRoute loop = from.equals(to) ? loops.get(from) : null;
    if (loop != null) {
      distinct.addAll(loop.links());
    } else {
      Access sender = access.get(from);
      Access receiver = access.get(to);
      if (sender != null) {
        distinct.add(sender.up());
      }
      if (backbone != null && (sender != null || receiver != null)) {
        distinct.add(backbone);
      }
      if (receiver != null) {
        distinct.add(receiver.down());
      }
    }
    links.addAll(distinct);
    return Gateways.NONE;
  }
}
