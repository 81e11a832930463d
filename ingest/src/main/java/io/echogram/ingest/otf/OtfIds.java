package io.echogram.ingest.otf;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.anomaly.ArchiveAnomalies.UNDEFINED_FUNCTION;

import io.echogram.ingest.archive.IdMap;
import io.echogram.ingest.archive.StartOrder;
import io.echogram.ingest.archive.UniqueNames;
import io.echogram.ingest.otf.OtfDefinitions.Function;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.ingest.trace.TraceSink.VariableKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the sink an archive's definitions, and keeps the ids it gives them. */
final class OtfIds {
  record Variable(int id, int properties) {
    /** A reading's value, from the bits that the counter's type gives meaning to. */
    double value(long bits) {
      return switch (properties & 0x1e0) {
        case 32 -> (double) bits;
        case 96 -> (int) bits;
        case 160 -> (short) bits;
        case 256 -> Float.intBitsToFloat((int) bits);
        case 288 -> Double.longBitsToDouble(bits);
        default -> bits < 0 ? (double) bits + 0x1p64 : (double) bits;
      };
    }
  }

  final List<Lane> lanes = new ArrayList<>();

  private final OtfDefinitions definitions;
  private final TraceSink sink;
  private final UniqueNames names;
  private final IdMap<Lane> lanesById = new IdMap<>();
  private final IdMap<Integer> groups = new IdMap<>();
  private final IdMap<Integer> sites = new IdMap<>();
  private final IdMap<Variable> variables = new IdMap<>();

  OtfIds(OtfDefinitions definitions, long start, TraceSink sink) {
    this.definitions = definitions;
    this.sink = sink;
    this.names = new UniqueNames(sink);
    defineLanes(start);
    int[] world = worldRanks();
    for (int rank = 0; rank < world.length; rank++) {
      sink.rank(world[rank], rank);
    }
    definitions.groups.forEach(
        (id, group) -> groups.put(id, sink.group(group.name(), containers(group.members()))));
    definitions.counters.forEach(
        (id, counter) -> {
          int variable = names.variable(counter.name(), counter.unit(), kind(counter.properties()));
          variables.put(id, new Variable(variable, counter.properties()));
        });
  }

  @Nullable Lane lane(long process) {
    return lanesById.get(process);
  }

  /** The container of a process or of a thread's process, or NONE. */
  int container(long process) {
    Lane lane = lanesById.get(process);
    return lane == null ? NONE : lane.container;
  }

  /** A communicator's group. An undefined one still keeps its messages apart. */
  int group(long id) {
    Integer group = groups.get(id);
    if (group == null) {
      definitions.allowance.spend(0);
      group = id == 0 ? NONE : sink.group("group " + id, new int[0]);
      groups.put(id, group);
    }
    return group;
  }

  @Nullable Variable variable(long counter) {
    return variables.get(counter);
  }

  String operation(long id) {
    String name = definitions.operations.get(id);
    return name != null ? name : "collective " + id;
  }

  int site(long function, long source) {
    long key = (source << 32) ^ function;
    Integer site = sites.get(key);
    if (site == null) {
      definitions.allowance.spend(0);
      Function defined = definitions.functions.get(function);
      if (defined == null) {
        defined = new Function("function " + function, 0);
        sink.anomaly(UNDEFINED_FUNCTION, defined.name() + " is not defined");
      }
      String position = definitions.position(source != 0 ? source : defined.source());
      site = names.site(defined.name(), position);
      sites.put(key, site);
    }
    return site;
  }

  private void defineLanes(long start) {
    StartOrder.Room room = new StartOrder.Room();
    definitions.tasks.forEach(
        (id, task) -> {
          if (definitions.processOf(id) == id) {
            int container = sink.container(names.distinct(task.name(), id), "process", NONE, start);
            add(id, new Lane(container, task.name(), start, room, sink));
          }
        });
    definitions.tasks.forEach(
        (id, task) -> {
          if (definitions.processOf(id) != id) {
            add(id, new Lane(container(definitions.processOf(id)), task.name(), start, room, sink));
          }
        });
  }

  private void add(long id, Lane lane) {
    lanes.add(lane);
    lanesById.put(id, lane);
  }

  /** OTF has no ranks. Without a world group, recorders number MPI's processes in rank order. */
  private int[] worldRanks() {
    for (OtfDefinitions.Group group : definitions.groups.values()) {
      if (group.name().equals("MPI_COMM_WORLD")) {
        return containers(group.members());
      }
    }
    boolean mpi =
        definitions.functions.values().stream().anyMatch(f -> f.name().startsWith("MPI_"));
    return mpi ? lanes.stream().mapToInt(lane -> lane.container).distinct().toArray() : new int[0];
  }

  private int[] containers(long[] processes) {
    return Arrays.stream(processes)
        .mapToInt(this::container)
        .filter(container -> container != NONE)
        .distinct()
        .toArray();
  }

  private static VariableKind kind(int properties) {
    boolean accumulates = (properties & 3) == 0;
    boolean betweenSamples = (properties & 8) != 0;
    if (!accumulates) {
      return VariableKind.LEVEL;
    }
    return betweenSamples ? VariableKind.INCREMENT : VariableKind.ACCUMULATED;
  }
}
