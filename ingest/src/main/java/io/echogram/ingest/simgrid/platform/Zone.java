package io.echogram.ingest.simgrid.platform;

import io.echogram.ingest.trace.Network.Link;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A part of the platform with one way of routing between the points directly inside it. */
abstract class Zone {
  /** What every zone has: its own point in the enclosing zone, and the line that declares it. */
  record Declaration(Point point, int line) {}

  final Point point;
  final int line;
  final Map<Point.Pair, DeclaredRoute> bypasses = new HashMap<>();
  private int points;

  Zone(Declaration declaration) {
    point = declaration.point();
    line = declaration.line();
  }

  /** Adds the links between two of this zone's points to {@code links}, or throws a refusal. */
  abstract Gateways cross(Point from, Point to, List<Link> links, RouteSearch search);

  void declare(DeclaredRoute route) {
    throw new Refusal("zone " + Refusal.quote(point.name()) + " takes no routes with its routing");
  }

  final int nextIndex() {
    return points++;
  }

  final int size() {
    return points;
  }

  /** Whether a point lies in this zone, at any depth. */
  final boolean holds(Point inner) {
    for (Zone zone = inner.zone(); zone != null; zone = zone.point.zone()) {
      if (zone.point.equals(point)) {
        return true;
      }
    }
    return false;
  }

  final Refusal noRoute(Point from, Point to) {
    return new Refusal(
        "zone %s has no route from %s to %s"
            .formatted(
                Refusal.quote(point.name()), Refusal.quote(from.name()), Refusal.quote(to.name())));
  }
}
