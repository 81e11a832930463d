package io.echogram.ingest.simgrid.platform;

import io.echogram.ingest.trace.Network.Link;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Floyd routing, without its cubic table. Of several shortest paths, Floyd-Warshall keeps the one
 * whose latest-declared inner point was declared earliest, and ends it as it ends the path from
 * that point. A search backwards from the destination that tracks this point picks the same.
 */
final class FloydZone extends GraphZone {
  private static final int DIRECT = -1;

  private final Map<Integer, List<DeclaredRoute>> incoming = new HashMap<>();

  FloydZone(Declaration declaration) {
    super(declaration);
  }

  @Override
  void declare(DeclaredRoute route) {
    super.declare(route);
    incoming.computeIfAbsent(route.to().index(), index -> new ArrayList<>()).add(route);
  }

  @Override
  Gateways cross(Point from, Point to, List<Link> links, RouteSearch search) {
    if (from.equals(to)) {
      return super.cross(from, to, links, search);
    }
    List<DeclaredRoute> path = pathBackwards(from, to);
    Point entered = null;
    for (int i = path.size() - 1; i >= 0; i--) {
      DeclaredRoute edge = path.get(i);
      search.join(entered, edge.gateways().exit(), links);
      links.addAll(edge.links());
      RouteSearch.checkLength(links.size());
      entered = edge.gateways().entry();
    }
    return outerGateways(path);
  }

  @Override
  @Nullable DeclaredRoute lastEdge(Point from, Point to) {
    return tree(to)[from.index()];
  }

  @Override
  @Nullable DeclaredRoute[] search(int destination) {
    @Nullable DeclaredRoute[] last = new DeclaredRoute[size()];
    @Nullable Visit[] best = new Visit[size()];
    PriorityQueue<Visit> queue = new PriorityQueue<>();
    best[destination] = new Visit(0, DIRECT, destination);
    queue.add(best[destination]);
    while (!queue.isEmpty()) {
      Visit at = queue.remove();
      if (!at.equals(best[at.node()])) {
        continue;
      }
      int pivot = at.node() == destination ? DIRECT : Math.max(at.rank(), at.node());
      for (DeclaredRoute edge : incoming.getOrDefault(at.node(), List.of())) {
        Visit next = new Visit(at.cost() + edge.links().size(), pivot, edge.from().index());
        Visit known = best[next.node()];
        if (known == null || next.compareTo(known) < 0) {
          best[next.node()] = next;
          last[next.node()] = pivot == DIRECT ? edge : last[pivot];
          queue.add(next);
        }
      }
    }
    return last;
  }
}
