package io.echogram.analysis.predict;

import com.carrotsearch.hppc.LongObjectHashMap;
import io.echogram.analysis.network.Routes;
import io.echogram.analysis.replay.Dependency;
import io.echogram.analysis.replay.ReplayEvent;
import io.echogram.analysis.replay.ReplayedMessage;
import io.echogram.analysis.replay.ReplayedParticipant;
import io.echogram.analysis.replay.Timer;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Shares a platform's links as SimGrid's network models CM02, LV08 and SMPI do. A message waits for
 * its route's latency and then flows. Gathers, scatters and reductions are a message between the
 * root and each member, as in SimGrid's default algorithms. All else keeps its recorded time.
 */
final class PlatformSharing implements LinkSharing {
  /**
   * @param latency nanoseconds
   * @param bottleneck bytes a nanosecond
   * @param bound the same, if the shared links do not hold a flow to it anyway; else infinite
   */
  private record Route(FlowNetwork.Path path, double latency, double bottleneck, double bound) {}

  /** SimGrid adds this to each message for its tag, its peer and its communicator. */
  private static final int ENVELOPE_BYTES = 16;

  /** The share of a flow's rate that its acknowledgements take on the route back. */
  private static final double CROSS_TRAFFIC = 0.05;

  private final Routes routes;
  private final NetworkModel network;
  private final SimGridSettings settings;
  private final Part part;
  private final Change change;
  private final FlowNetwork flows;
  private final Map<String, Integer> linkIds = new HashMap<>();
  private final LongObjectHashMap<Route> known = new LongObjectHashMap<>();
  private double unrouted;

  PlatformSharing(RunView run, Routes routes, Part part, Change change) {
    this.routes = routes;
    this.part = part;
    this.change = change;
    network = NetworkModel.of(run);
    settings = network.settings;
    routes.links().forEach(link -> linkIds.put(link.getName(), linkIds.size()));
    flows =
        new FlowNetwork(
            routes.links().stream().mapToDouble(link -> link.getBytesPerS() / 1e9).toArray());
  }

  /** The time of the transfers that could compete for links but have no route, over all ranks. */
  double unrouted() {
    return unrouted;
  }

  @Override
  public boolean advance(long limit, Consumer<Timer> opened) {
    return flows.advance(limit, opened);
  }

  @Override
  public void begin(ReplayEvent event) {
    if (event.kind != ReplayEvent.Kind.JOIN) {
      ReplayedMessage message = event.message();
      if (message.send().stamp != null
          && message.post().stamp != null
          && message.send().transfer == null) {
        start(message.send(), message.send(), message.post(), message.bytes(), message.received());
      }
      return;
    }
    ReplayedParticipant own = event.participant();
    ReplayEvent root = linearRoot(own);
    if (root == null || root.stamp == null) {
      return;
    }
    boolean gathers = own.call.exchange() == MpiCall.Exchange.TO_ROOT;
    for (ReplayEvent join : root.rank == event.rank ? own.collective().joins() : List.of(event)) {
      if (join.rank != root.rank && join.stamp != null && join.transfer == null) {
        ReplayedParticipant member = join.participant();
        start(
            join,
            gathers ? join : root,
            gathers ? root : join,
            member.bytes,
            Math.max(member.end(), root.entry));
      }
    }
  }

  @Override
  public @Nullable Dependency needs(ReplayEvent completion, @Nullable Dependency unshared) {
    if (completion.kind != ReplayEvent.Kind.LEFT) {
      return unshared != null ? unshared : completion.message().send().transfer;
    }
    List<ReplayEvent> members = awaited(completion.participant());
    if (members == null) {
      return unshared;
    }
    ReplayEvent root = Objects.requireNonNull(linearRoot(completion.participant()));
    // The last to enter is likely the last to end.
    for (int at = members.size() - 1; at >= 0; at--) {
      ReplayEvent member = members.get(at);
      Dependency next = !root.isOpen() ? root : !member.isOpen() ? member : member.transfer;
      if (next != null && !next.isOpen()) {
        return next;
      }
    }
    return null;
  }

  @Override
  public long end(ReplayEvent completion, long start, long unshared) {
    boolean collective = completion.kind == ReplayEvent.Kind.LEFT;
    List<ReplayEvent> owners =
        collective ? awaited(completion.participant()) : List.of(completion.message().send());
    long end = Values.UNKNOWN;
    for (int at = 0; owners != null && at < owners.size(); at++) {
      FlowNetwork.Flow flow = (FlowNetwork.Flow) owners.get(at).transfer;
      if (flow == null || flow.end == Values.UNKNOWN) {
        owners = null;
      } else {
        end = Math.max(end, flow.end);
      }
    }
    if (owners != null) {
      return end;
    }
    unrouted += NetworkModel.canCompete(completion) ? (double) (unshared - start) : 0;
    return unshared;
  }

  private boolean isLinear(MpiCall call) {
    return settings.defaultCollectives() && call.isRootedInBlocks();
  }

  /** The root's entry, if SimGrid runs a collective as a message between it and each member. */
  private @Nullable ReplayEvent linearRoot(ReplayedParticipant own) {
    return isLinear(own.call) ? own.collective().join(own.root()) : null;
  }

  /** The members whose messages a call waits for; null if that is not how it works. */
  private @Nullable List<ReplayEvent> awaited(ReplayedParticipant own) {
    ReplayEvent root = linearRoot(own);
    if (own.end() == own.join.entry && isLinear(own.call)) {
      // A small send returns at once.
      return List.of();
    }
    if (root == null || root.entry > own.end()) {
      return null;
    }
    return root.rank != own.join.rank
        ? List.of(own.join)
        : own.collective().joins().stream()
            .filter(join -> join.rank != root.rank && join.entry <= own.end())
            .toList();
  }

  /**
   * @param ended when it did in the recording, at the latest
   */
  private void start(ReplayEvent owner, ReplayEvent from, ReplayEvent to, long bytes, long ended) {
    Route route = route(from.rank, to.rank);
    if (route == null || bytes == Values.UNKNOWN) {
      return;
    }
    double changed = part.share(Math.max(from.entry, to.entry), ended);
    double latency =
        Double.isNaN(change.latency())
            ? route.latency
            : route.latency + changed * (change.latency() - route.latency);
    // Another bandwidth for every route is the same as another size for every message.
    double scale =
        Double.isNaN(change.bandwidth())
            ? 1
            : 1 + changed * (1e9 * route.bottleneck / change.bandwidth() - 1);
    double window = scale * settings.tcpWindow() / (2 * latency);
    long size = bytes + ENVELOPE_BYTES;
    FlowNetwork.Flow flow = new FlowNetwork.Flow(owner.rank, owner.ordinal);
    owner.transfer = flow;
    flows.start(
        flow,
        Math.max(from.stamp()[CHANGED], to.stamp()[CHANGED])
            + Math.round(latency * settings.latencyFactors().at(size)),
        route.path,
        scale * (double) size / settings.bandwidthFactors().at(size),
        window > 0 && window < route.bottleneck ? window : route.bound);
  }

  private @Nullable Route route(int sender, int receiver) {
    long key = (long) sender << Integer.SIZE | receiver;
    Route route = known.get(key);
    int[] links = route == null ? routes.betweenRanks(sender, receiver) : null;
    if (links == null || links.length == 0) {
      return route;
    }
    Map<Integer, Double> weights = new TreeMap<>();
    double penalty = routes.latency(links);
    for (int link : links) {
      weights.merge(link, 1.0, Double::sum);
      penalty += settings.weightS() / routes.links().get(link).getBytesPerS();
    }
    weights.keySet().removeIf(link -> !routes.links().get(link).getShared());
    double bottleneck = routes.bottleneck(links);
    boolean held =
        weights.keySet().stream()
            .anyMatch(link -> routes.links().get(link).getBytesPerS() == bottleneck);
    for (int link :
        settings.crossTraffic() ? back(links, routes.betweenRanks(receiver, sender)) : new int[0]) {
      if (routes.links().get(link).getShared()) {
        weights.merge(link, CROSS_TRAFFIC, Double::sum);
      }
    }
    route =
        new Route(
            new FlowNetwork.Path(
                weights.keySet().stream().mapToInt(link -> link).toArray(),
                weights.values().stream().mapToDouble(weight -> weight).toArray(),
                routes.latency(links) > 0 ? penalty : 1),
            1e9 * routes.latency(links),
            bottleneck / 1e9,
            held ? Double.POSITIVE_INFINITY : bottleneck / 1e9);
    known.put(key, route);
    return route;
  }

  /**
   * A run has only the routes that it used. Any other way back is taken to mirror the way there.
   */
  private int[] back(int[] there, int[] used) {
    return used.length > 0
        ? used
        : Arrays.stream(there)
            .mapToObj(link -> routes.links().get(link).getName())
            .map(
                name ->
                    name.endsWith("_UP")
                        ? name.replaceFirst("UP$", "DOWN")
                        : name.replaceFirst("_DOWN$", "_UP"))
            .map(linkIds::get)
            .filter(Objects::nonNull)
            .mapToInt(link -> link)
            .toArray();
  }
}
