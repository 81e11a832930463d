package io.echogram.ingest.otf2;

import static io.echogram.schemas.Values.NONE;

import io.echogram.ingest.archive.IdMap;
import io.echogram.ingest.archive.UniqueNames;
import io.echogram.ingest.otf2.Communicator.Side;
import io.echogram.ingest.otf2.Otf2Definitions.Comm;
import io.echogram.ingest.otf2.Otf2Definitions.Group;
import io.echogram.ingest.otf2.Otf2Definitions.Location;
import io.echogram.ingest.otf2.Otf2Definitions.Node;
import io.echogram.ingest.trace.TraceSink;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells the sink an archive's hosts, processes and communicators, and keeps their ids. */
final class Topology {
  private final Otf2Definitions definitions;
  private final TraceSink sink;
  private final UniqueNames names;
  private final Map<Integer, Integer> hosts = new HashMap<>();
  private final Map<Integer, Integer> processes = new HashMap<>();
  private final Map<Integer, int[]> worlds = new HashMap<>();
  private final IdMap<Communicator> communicators = new IdMap<>();

  Topology(Otf2Definitions definitions, UniqueNames names, TraceSink sink) {
    this.definitions = definitions;
    this.sink = sink;
    this.names = names;
    defineProcesses();
    definitions.worlds.forEach((paradigm, world) -> worlds.put(paradigm, containers(world)));
    int[] world = worlds.getOrDefault(Otf2Definitions.MPI, new int[0]);
    for (int rank = 0; rank < world.length; rank++) {
      if (world[rank] != NONE) {
        sink.rank(world[rank], rank);
      }
    }
    definitions.comms.forEach(this::defineCommunicator);
    definitions.groups.forEach(
        (id, group) -> {
          if (group.kind() == Group.LOCATIONS) {
            sink.group(name(group.name(), "group", id), defined(containers(group.members())));
          }
        });
  }

  /** The container that holds a location, or NONE. */
  int container(long location) {
    Location defined = definitions.locations.get(location);
    return defined == null ? NONE : processes.getOrDefault(defined.group(), NONE);
  }

  @Nullable Communicator communicator(int id) {
    return communicators.get(id);
  }

  @Nullable Communicator communicatorOfWindow(int window) {
    Integer id = definitions.commOfWindow.get(window);
    return id == null ? null : communicators.get(id);
  }

  private void defineProcesses() {
    // Ranks choose their names before hosts do.
    Map<Integer, String> chosen = new HashMap<>();
    definitions.locationGroups.forEach(
        (id, group) -> chosen.put(id, names.distinct(name(group.name(), "process", id), id)));
    definitions.locationGroups.forEach(
        (id, group) -> {
          String type = group.accelerator() ? "accelerator" : "process";
          int host = hosts.computeIfAbsent(group.node(), this::defineHost);
          processes.put(id, sink.container(chosen.getOrDefault(id, ""), type, host, 0));
        });
  }

  private int defineHost(int id) {
    Node node = definitions.nodes.get(id);
    if (node == null) {
      return NONE;
    }
    String name = names.distinct(name(node.name(), "node", id), id);
    return sink.container(name, definitions.text(node.className(), "node"), NONE, 0);
  }

  private void defineCommunicator(int id, Comm comm) {
    String name = name(comm.name(), "communicator", id);
    Group group = definitions.groups.get(comm.group());
    Group other = definitions.groups.get(comm.otherGroup());
    if (group == null) {
      return;
    }
    if (group.kind() == Group.SELF) {
      communicators.put(id, new Communicator.Self(name, sink));
    } else if (other == null) {
      Side side = side(group);
      communicators.put(id, new Communicator.Intra(sink.group(name, side.members()), side));
    } else {
      communicators.put(id, Communicator.Inter.define(name, side(group), side(other), sink));
    }
  }

  private Side side(Group group) {
    definitions.allowance.spend((long) group.members().length * Integer.BYTES);
    if (group.kind() != Group.RANKS) {
      int[] containers = containers(group.members());
      return new Side(containers, defined(containers));
    }
    int[] world = worlds.getOrDefault(group.paradigm(), new int[0]);
    int[] containers =
        Arrays.stream(group.members())
            .mapToInt(rank -> rank >= 0 && rank < world.length ? world[(int) rank] : NONE)
            .toArray();
    if (group.worldRanks()) {
      return new Side(world, defined(containers.length == 0 ? world : containers));
    }
    return new Side(containers, defined(containers));
  }

  private int[] containers(long[] locations) {
    return Arrays.stream(locations).mapToInt(this::container).toArray();
  }

  private static int[] defined(int[] containers) {
    int[] defined = Arrays.stream(containers).filter(id -> id != NONE).distinct().toArray();
    return defined.length == containers.length ? containers : defined;
  }

  private String name(int text, String kind, int id) {
    return definitions.text(text, kind + " " + Integer.toUnsignedString(id));
  }
}
