package io.echogram.ingest.record;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import com.carrotsearch.hppc.LongHashSet;
import io.echogram.ingest.trace.Network;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Limits;
import io.echogram.schemas.TraceFormats;
import io.echogram.schemas.anomaly.PlatformAnomalies;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.Layout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The containers of a trace: which are ranks, where those run, and the routes between them. */
final class Containers {
  static final class Entry {
    final int id;
    final String name;
    final @Nullable String parent;
    final long clockOffset;
    boolean rank;
    boolean omitsSends;
    boolean omitsReceives;
    int worldRank = NONE;

    /** The latest of its lanes, which leads to the others. */
    int lastLane = NONE;

    boolean placed;
    @Nullable String host;
    int hostId;
    long lastNetworkEvent = UNKNOWN;

    /** It was only named, and has had no event yet. */
    boolean unborn;

    /** Whether it ends with its last event, since the trace has no word for that. */
    boolean named;

    long lastEvent = UNKNOWN;

    Entry(int id, String name, @Nullable String parent, long clockOffset) {
      this.id = id;
      this.name = name;
      this.parent = parent;
      this.clockOffset = clockOffset;
    }

    /** The time since the previous send, receive or collective, given that there is one now. */
    long gapUntil(long time) {
      long gap = lastNetworkEvent == UNKNOWN ? UNKNOWN : Math.max(0, time - lastNetworkEvent);
      // A collective is reported after the messages inside it: no time may count twice.
      lastNetworkEvent = Math.max(lastNetworkEvent, time);
      return gap;
    }
  }

  private final List<Entry> entries = new ArrayList<>();
  private final LongHashSet routed = new LongHashSet();
  private final RunOptions options;
  private final Batcher batcher;
  private final Dictionary dictionary;
  private boolean hasCollectiveMessages;

  Containers(RunOptions options, Batcher batcher, Dictionary dictionary) {
    this.options = options;
    this.batcher = batcher;
    this.dictionary = dictionary;
    if (options.network() != null) {
      dictionary.property(TraceFormats.PLATFORM, "yes");
    }
  }

  List<Entry> all() {
    return entries;
  }

  Entry get(int container) {
    return entries.get(container);
  }

  int add(String name, String type, int parent, long time) {
    if (entries.size() == Limits.CONTAINERS) {
      throw dictionary.tooMany(Limits.CONTAINERS, "ranks and other containers");
    }
    long offset = options.clockOffsets().getOrDefault(name, 0L);
    dictionary.container(name, type, parent, time + offset, offset);
    entries.add(new Entry(entries.size(), name, parent == NONE ? null : get(parent).name, offset));
    return entries.size() - 1;
  }

  void declareRank(int container, int worldRank) {
    Entry entry = get(container);
    entry.rank = true;
    entry.worldRank = worldRank;
    dictionary.trait(container, TraitKind.RANK, worldRank);
  }

  /** A container that calls or communicates, which makes it a rank. */
  Entry rank(int container) {
    Entry entry = get(container);
    if (!entry.rank) {
      declareRank(container, NONE);
    }
    return entry;
  }

  void startedBy(String command) {
    Network network = options.network();
    if (network != null) {
      network.startedBy(command);
    }
  }

  /** Counts a send that cannot be routed, because only its receive will tell where it went. */
  void noRoute(Entry sender, TraceSink sink) {
    if (options.network() != null) {
      sink.anomaly(
          PlatformAnomalies.UNROUTED_MESSAGE,
          "a send of " + sender.name + " does not name its receiver");
    }
  }

  /** Counts a collective call, unless the trace has the messages inside those. */
  void noRoute(String operation, TraceSink sink) {
    if (options.network() != null && !hasCollectiveMessages) {
      sink.anomaly(
          PlatformAnomalies.UNROUTED_COLLECTIVE, "the trace has no messages for " + operation);
    }
  }

  void noteCollectiveMessage() {
    hasCollectiveMessages = true;
  }

  /** Puts a rank on its host, the first time that it communicates. */
  void place(Entry rank, TraceSink sink) {
    Network network = options.network();
    if (network != null && !rank.placed) {
      rank.placed = true;
      rank.host = network.host(rank.name, rank.worldRank, rank.parent, sink);
      if (rank.host != null) {
        rank.hostId = dictionary.text(rank.host);
        dictionary.trait(rank.id, TraitKind.HOST, rank.hostId);
      }
    }
  }

  /** Sends the route between two placed ranks, the first time that their hosts communicate. */
  void route(Entry sender, Entry receiver, TraceSink sink) {
    Network network = options.network();
    if (network == null
        || sender.host == null
        || receiver.host == null
        || !routed.add((long) sender.hostId << 32 | receiver.hostId)) {
      return;
    }
    int hop = 0;
    for (Network.Link link : network.route(sender.host, receiver.host, sink)) {
      long[] row = {sender.hostId, receiver.hostId, hop++, dictionary.networkLink(link)};
      batcher.add(Layout.ROUTES, receiver.id, row);
    }
  }
}
