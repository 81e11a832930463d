package io.echogram.ingest.simgrid.platform;

import io.echogram.ingest.trace.Network.Link;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Dijkstra routing. Ties go to the point that a route mentions first. */
final class DijkstraZone extends GraphZone {
  private final Map<Integer, List<DeclaredRoute>> outgoing = new HashMap<>();
  private final Map<Integer, Integer> firstMention = new HashMap<>();

  DijkstraZone(Declaration declaration) {
    super(declaration);
  }

  @Override
  void declare(DeclaredRoute route) {
    super.declare(route);
    firstMention.putIfAbsent(route.from().index(), firstMention.size());
    firstMention.putIfAbsent(route.to().index(), firstMention.size());
    outgoing.computeIfAbsent(route.from().index(), index -> new ArrayList<>()).add(route);
  }

  /**
   * SimGrid lists each edge's links in reverse here, and ahead of the links of zones crossed
   * before. The order changes no figure, and is kept so that routes read the same in both tools.
   */
  @Override
  Gateways cross(Point from, Point to, List<Link> links, RouteSearch search) {
    List<Link> backwards = new ArrayList<>();
    Gateways gateways;
    if (from.equals(to)) {
      gateways = super.cross(from, to, backwards, search);
    } else {
      List<DeclaredRoute> path = pathBackwards(from, to);
      Point left = null;
      for (DeclaredRoute edge : path) {
        search.join(edge.gateways().entry(), left, backwards);
        backwards.addAll(edge.links());
        RouteSearch.checkLength(backwards.size());
        left = edge.gateways().exit();
      }
      gateways = outerGateways(path);
    }
    Collections.reverse(backwards);
    links.addAll(0, backwards);
    return gateways;
  }

  @Override
  @Nullable DeclaredRoute lastEdge(Point from, Point to) {
    return tree(from)[to.index()];
  }

  @Override
  @Nullable DeclaredRoute[] search(int source) {
    @Nullable DeclaredRoute[] last = new DeclaredRoute[size()];
    int[] costs = new int[size()];
    Arrays.fill(costs, Integer.MAX_VALUE);
    costs[source] = 0;
    PriorityQueue<Visit> queue = new PriorityQueue<>();
    queue.add(new Visit(0, 0, source));
    while (!queue.isEmpty()) {
      Visit at = queue.remove();
      if (at.cost() > costs[at.node()]) {
        continue;
      }
      for (DeclaredRoute edge : outgoing.getOrDefault(at.node(), List.of())) {
        int next = edge.to().index();
        int cost = at.cost() + edge.links().size();
        if (cost < costs[next]) {
          costs[next] = cost;
          last[next] = edge;
          queue.add(new Visit(cost, firstMention.getOrDefault(next, 0), next));
        }
      }
    }
    return last;
  }
}
