package io.echogram.analysis.network;

import static io.echogram.schemas.Values.NONE;

import com.carrotsearch.hppc.LongObjectHashMap;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.TraceFormats;
import io.echogram.schemas.avro.NetworkLink;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.RouteRow;
import io.echogram.schemas.rows.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** The routes of a run as they are now. Hosts are text ids, and a route is its network links. */
public final class Routes {
  private static final int[] NO_ROUTE = {};

  private final Catalog catalog;
  private final LongObjectHashMap<int[]> byHosts = new LongObjectHashMap<>();
  private final int[] hosts;
  private final List<NetworkLink> links;

  public Routes(RunView run) {
    catalog = run.catalog();
    run.scan(Fact.ROUTES, Query.ALL, this::add);
    links = List.copyOf(catalog.networkLinks());
    hosts = new int[catalog.containers().size()];
    Arrays.setAll(hosts, rank -> (int) catalog.trait(rank, TraitKind.HOST).orElse(NONE));
  }

  /** Whether a run was read with a platform. Before release 0.3.0, only its ranks' hosts tell. */
  public static boolean hasPlatform(Catalog catalog) {
    return catalog.properties().containsKey(TraceFormats.PLATFORM)
        || catalog.count(TraitKind.HOST) > 0;
  }

  /** By id. */
  public List<NetworkLink> links() {
    return links;
  }

  boolean hasHosts() {
    return catalog.count(TraitKind.HOST) > 0;
  }

  /** NONE for a rank that is not placed. */
  public int host(long rank) {
    return rank >= 0 && rank < hosts.length ? hosts[(int) rank] : NONE;
  }

  /** Empty where no route is known. */
  public int[] betweenRanks(long sender, long receiver) {
    return betweenHosts(host(sender), host(receiver));
  }

  public int[] betweenHosts(long from, long to) {
    return byHosts.getOrDefault(key(from, to), NO_ROUTE);
  }

  /** In seconds; NaN without a route. */
  public double latency(int[] route) {
    double sum = route.length == 0 ? Double.NaN : 0;
    for (int link : route) {
      sum += links.get(link).getLatencyS();
    }
    return sum;
  }

  /** In bytes per second; infinite without a route. */
  public double bottleneck(int[] route) {
    double least = Double.POSITIVE_INFINITY;
    for (int link : route) {
      least = Math.min(least, links.get(link).getBytesPerS());
    }
    return least;
  }

  private void add(Rows hops) {
    for (RouteRow step = new RouteRow(hops); step.next(); ) {
      long key = key(step.fromHost(), step.toHost());
      int hop = step.hop();
      int[] route = byHosts.getOrDefault(key, NO_ROUTE);
      if (hop >= route.length) {
        route = Arrays.copyOf(route, hop + 1);
        byHosts.put(key, route);
      }
      route[hop] = step.networkLink();
    }
  }

  private static long key(long from, long to) {
    return from << 32 | to;
  }

  /** Of all routes between two hosts, in seconds; NaN if there is none. */
  public double leastLatency() {
    return LongStream.of(byHosts.keys().toArray())
        .filter(key -> key >>> 32 != (int) key)
        .mapToDouble(key -> latency(byHosts.get(key)))
        .min()
        .orElse(Double.NaN);
  }
}
