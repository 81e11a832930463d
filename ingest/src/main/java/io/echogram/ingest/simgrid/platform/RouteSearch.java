package io.echogram.ingest.simgrid.platform;

import io.echogram.ingest.trace.Network.Link;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out one route through the tree of zones. */
final class RouteSearch {
  private static final int MAX_LINKS = 10_000;

  /** Bypass routes can send the search in circles; these two end it. */
  private static final int MAX_DEPTH = 400;

  private static final int MAX_LEGS = 100_000;

  /** A part of the route that has no links to count. */
  record Gap(int line, String detail) {}

  final Platform platform;

  /** The line of the zone being crossed, which is the one to blame after a refusal. */
  int line = 1;

  @Nullable Gap gap;
  private int depth;
  private int legs;

  RouteSearch(Platform platform) {
    this.platform = platform;
  }

  List<Link> between(Point from, Point to) {
    List<Link> links = new ArrayList<>();
    walk(from, to, links);
    List<Link> wired = new ArrayList<>();
    for (Link link : links) {
      Integer declared = platform.wifi.get(link);
      if (declared == null) {
        wired.add(link);
      } else {
        uncounted(declared, "link " + Refusal.quote(link.name()) + " is Wi-Fi and is not counted");
      }
    }
    return wired;
  }

  void uncounted(int declared, String detail) {
    if (gap == null) {
      gap = new Gap(declared, detail);
    }
  }

  /** Adds the way between two points, unless they are the same or one is absent. */
  void join(@Nullable Point from, @Nullable Point to, List<Link> links) {
    if (from != null && to != null && !from.equals(to)) {
      walk(from, to, links);
    }
  }

  static void checkLength(int links) {
    if (links > MAX_LINKS) {
      throw new Refusal("the route has more than " + MAX_LINKS + " links");
    }
  }

  private void walk(Point from, Point to, List<Link> links) {
    if (++depth > MAX_DEPTH || ++legs > MAX_LEGS) {
      throw new Refusal("the route's gateways lead in a circle");
    }
    // Each end with the zones around it, innermost first, up to the zone that holds both.
    List<Point> sources = ancestry(from);
    List<Point> targets = ancestry(to);
    Zone common;
    do {
      common = platform.zone(sources.remove(sources.size() - 1));
      targets.remove(targets.size() - 1);
    } while (sources.size() > 1 && last(sources).equals(last(targets)));
    line = common.line;

    DeclaredRoute bypass = bypass(common, sources, targets);
    if (bypass != null) {
      follow(bypass, from, to, links);
    } else if (sources.size() == 1 && targets.size() == 1) {
      common.cross(from, to, links, this);
    } else {
      List<Link> middle = new ArrayList<>();
      Gateways gateways = common.cross(last(sources), last(targets), middle, this);
      boolean stranded =
          (sources.size() > 1 && gateways.exit() == null)
              || (targets.size() > 1 && gateways.entry() == null);
      if (stranded && !(common instanceof LinklessZone)) {
        throw common.noRoute(last(sources), last(targets));
      }
      join(from, gateways.exit(), links);
      links.addAll(middle);
      join(gateways.entry(), to, links);
    }
    checkLength(links.size());
    depth--;
  }

  /** Unlike a zone route, a bypass takes a host that is itself the gateway over its own loop. */
  private void follow(DeclaredRoute bypass, Point from, Point to, List<Link> links) {
    Point exit = bypass.gateways().exit();
    Point entry = bypass.gateways().entry();
    if (exit != null) {
      walk(from, exit, links);
    }
    links.addAll(bypass.links());
    if (entry != null) {
      walk(entry, to, links);
    }
  }

  /** Between neighbours, their own bypass; else the one between the innermost zones. */
  private static @Nullable DeclaredRoute bypass(
      Zone common, List<Point> sources, List<Point> targets) {
    if (common.bypasses.isEmpty()) {
      return null;
    }
    if (sources.size() == 1 && targets.size() == 1) {
      return bypass(common, sources, 0, targets, 0);
    }
    for (int outer = 1; outer < Math.max(sources.size(), targets.size()); outer++) {
      for (int inner = 1; inner <= outer; inner++) {
        DeclaredRoute route = bypass(common, sources, inner, targets, outer);
        if (route == null) {
          route = bypass(common, sources, outer, targets, inner);
        }
        if (route != null) {
          return route;
        }
      }
    }
    return null;
  }

  private static @Nullable DeclaredRoute bypass(
      Zone common, List<Point> sources, int source, List<Point> targets, int target) {
    return source < sources.size() && target < targets.size()
        ? common.bypasses.get(new Point.Pair(sources.get(source), targets.get(target)))
        : null;
  }

  private static List<Point> ancestry(Point point) {
    List<Point> ancestry = new ArrayList<>(List.of(point));
    for (Zone zone = point.zone(); zone != null; zone = zone.point.zone()) {
      ancestry.add(zone.point);
    }
    return ancestry;
  }

  private static Point last(List<Point> points) {
    return points.get(points.size() - 1);
  }
}
