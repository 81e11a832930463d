package io.echogram.ingest.simgrid.platform;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A zone whose declared routes are edges, chained into the path with the fewest links. */
abstract class GraphZone extends FullZone {
  /** Shortest-path trees are kept up to this many nodes in all. */
  private static final int CACHED_NODES = 4_000_000;

  /** A node waiting in a search. The cheapest goes first, and of those the lowest in rank. */
  record Visit(int cost, int rank, int node) implements Comparable<Visit> {
    @Override
    public int compareTo(Visit other) {
      int order = Integer.compare(cost, other.cost);
      return order != 0 ? order : Integer.compare(rank, other.rank);
    }
  }

  private final Map<Integer, @Nullable DeclaredRoute[]> trees =
      new LinkedHashMap<>(16, 0.75f, true);

  GraphZone(Declaration declaration) {
    super(declaration);
  }

  /** The last edge of the best path, or null if there is no path. */
  abstract @Nullable DeclaredRoute lastEdge(Point from, Point to);

  /** One search of the whole graph around a root, giving an edge for each point's index. */
  abstract @Nullable DeclaredRoute[] search(int root);

  final @Nullable DeclaredRoute[] tree(Point root) {
    @Nullable DeclaredRoute[] tree = trees.computeIfAbsent(root.index(), this::search);
    if ((long) trees.size() * size() > CACHED_NODES) {
      trees.remove(trees.keySet().iterator().next());
    }
    return tree;
  }

  /** The edges between two different points, last first. */
  final List<DeclaredRoute> pathBackwards(Point from, Point to) {
    List<DeclaredRoute> path = new ArrayList<>();
    for (Point at = to; !at.equals(from); ) {
      DeclaredRoute edge = lastEdge(from, at);
      if (edge == null) {
        throw noRoute(from, to);
      }
      path.add(edge);
      RouteSearch.checkLength(path.size());
      at = edge.from();
    }
    return path;
  }

  static Gateways outerGateways(List<DeclaredRoute> backwards) {
    return new Gateways(
        backwards.get(backwards.size() - 1).gateways().exit(), backwards.get(0).gateways().entry());
  }
}
