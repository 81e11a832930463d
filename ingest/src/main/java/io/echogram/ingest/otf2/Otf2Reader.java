package io.echogram.ingest.otf2;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.anomaly.ArchiveAnomalies.MISSING_FILE;
import static io.echogram.schemas.anomaly.ArchiveAnomalies.RECORDER_GAPS;
import static io.echogram.schemas.anomaly.ArchiveAnomalies.RECORDING_MAY_BE_PARTIAL;
import static io.echogram.schemas.anomaly.ArchiveAnomalies.UNDEFINED_REFERENCE;
import static io.echogram.schemas.anomaly.ArchiveAnomalies.UNSYNCHRONISED_CLOCKS;

import io.echogram.ingest.archive.Anchors;
import io.echogram.ingest.archive.ArchiveFiles;
import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.Part;
import io.echogram.ingest.archive.StartOrder;
import io.echogram.ingest.archive.Tally;
import io.echogram.ingest.archive.TimeMerge;
import io.echogram.ingest.archive.UniqueNames;
import io.echogram.ingest.otf2.Otf2Definitions.Clock;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.TraceFormats;
import io.echogram.schemas.anomaly.RecorderGaps;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/** Reads an OTF2 archive, as Score-P and EZTrace write it. */
public final class Otf2Reader implements TraceReader {
  private final Anchor anchor;
  private final Otf2Definitions definitions;
  private final boolean byEzTrace;
  private final Part part;
  private final long fingerprint;
  private final ArchiveFiles files;
  private final TimeMerge merge = new TimeMerge();

  private Otf2Reader(Path path, Part part) {
    this.part = part;
    anchor = Anchor.read(path);
    definitions = new Otf2Definitions(anchor);
    fingerprint = part.fingerprint(path, anchor.globalDefinitions());
    // EZTrace 2.0 does not sign its archives, but has a region of its own.
    byEzTrace = definitions.strings.containsValue("EZTrace finalize");
    files = new ArchiveFiles(definitions.locations.size());
  }

  /**
   * A reader, if the path is an OTF2 anchor file or the folder that holds one.
   *
   * @throws io.echogram.schemas.BadInputException for several anchors in the folder, a layout that
   *     is not supported, or unreadable global definitions
   */
  public static Optional<TraceReader> recognise(Path path, Part part) {
    return Anchors.find(path, "OTF2", (file, head) -> Anchor.begins(head))
        .map(anchor -> new Otf2Reader(anchor, part));
  }

  @Override
  public void read(TraceSink sink) throws Damage {
    describe(sink);
    UniqueNames names = new UniqueNames(sink);
    Topology topology = new Topology(definitions, names, sink);
    Otf2Ids catalogue = new Otf2Ids(definitions, names, sink);
    Tally tally = new Tally();
    Archive archive =
        new Archive(anchor, definitions, topology, catalogue, files, tally, !byEzTrace, sink);

    Map<Integer, Rank> ranks = new LinkedHashMap<>();
    StartOrder.Room room = new StartOrder.Room();
    List<Integer> processes =
        definitions.locations.keySet().stream()
            .map(topology::container)
            .filter(container -> container != NONE)
            .distinct()
            .toList();
    for (int container : part.of(processes)) {
      ranks.put(container, new Rank(container, room, sink));
    }
    reportGaps(ranks.values(), sink);
    merge.play(streams(archive, ranks), sink);
    tally.report(sink);
  }

  @Override
  public long fingerprint() {
    return fingerprint;
  }

  @Override
  public double progress() {
    return files.progress();
  }

  @Override
  public String position() {
    return merge.position(anchor.path().toString());
  }

  /** Files are open only within {@link #read}. */
  @Override
  public void close() {}

  private void describe(TraceSink sink) throws Damage {
    Clock clock = definitions.clock;
    sink.describe("format", TraceFormats.OTF2);
    sink.describe(
        "creator", byEzTrace && anchor.creator().isEmpty() ? "EZTrace" : anchor.creator());
    sink.describe("version", anchor.version());
    sink.describe("ticks_per_second", Long.toString(clock.timer().ticksPerSecond()));
    if (!anchor.machine().isEmpty()) {
      sink.describe("machine", anchor.machine());
    }
    if (!anchor.description().isEmpty()) {
      sink.describe("description", anchor.description());
    }
    if (!byEzTrace && clock.length() >= 0 && clock.timer().holds(clock.length())) {
      sink.span(0);
      sink.span(clock.timer().nanos(clock.length()));
    }
  }

  private void reportGaps(Collection<Rank> ranks, TraceSink sink) {
    if (anchor.allMessages() || !definitions.worlds.containsKey(Otf2Definitions.MPI)) {
      return;
    }
    String reason = byEzTrace ? RecorderGaps.EZTRACE : RecorderGaps.UNVOUCHED;
    if (part.isFirst()) {
      sink.anomaly(byEzTrace ? RECORDER_GAPS : RECORDING_MAY_BE_PARTIAL, reason);
    }
    ranks.forEach(rank -> rank.omits(reason));
    if (byEzTrace && part.isFirst()) {
      sink.anomaly(UNSYNCHRONISED_CLOCKS, "EZTrace starts each process's clock on its own");
    }
  }

  private List<LocationStream> streams(Archive archive, Map<Integer, Rank> ranks) {
    TraceSink sink = archive.sink();
    Map<Long, LocalDefinitions> locals = new HashMap<>();
    Map<Long, String> losses =
        readLocalDefinitions(
            id -> ranks.containsKey(archive.topology().container(id)), locals, sink);
    List<LocationStream> streams = new ArrayList<>();
    boolean idling = definitions.hasIdling();
    Set<Integer> begun = new HashSet<>();
    definitions.locations.forEach(
        (id, location) -> {
          Path path = anchor.locationFile(id, ".evt");
          int container = archive.topology().container(id);
          Rank rank = ranks.get(container);
          String name = definitions.text(location.name(), "location " + id);
          String loss = losses.get(id);
          boolean worker = !begun.add(container) && idling;

          if (container == NONE) {
            if (part.isFirst()) {
              sink.anomaly(
                  UNDEFINED_REFERENCE, path.toString(), "its location group is not defined");
            }
          } else if (rank == null) {
            // Another part's. Defining it here too gives the run's lanes the archive's order.
            if (location.events() != 0) {
              lane(sink, container, name, worker);
            }
          } else if (loss != null) {
            rank.omits(loss);
          } else if (location.events() != 0 || Files.exists(path)) {
            LocalDefinitions local = locals.getOrDefault(id, new LocalDefinitions());

            streams.add(
                new LocationStream(
                    archive, path, local, rank, lane(sink, container, name, worker)));
          }
        });
    // Keeps a process's threads in one turn of the merge.
    streams.sort(Comparator.comparingInt(LocationStream::container));
    return streams;
  }

  private static int lane(TraceSink sink, int container, String name, boolean worker) {
    return worker ? sink.worker(container, name) : sink.lane(container, name);
  }

  /** Fills {@code locals}, and says of each location whose ids cannot be mapped why not. */
  private Map<Long, String> readLocalDefinitions(
      LongPredicate own, Map<Long, LocalDefinitions> locals, TraceSink sink) {
    Map<Long, String> losses = new HashMap<>();
    Map<IntBuffer, int[]> tables = new HashMap<>();
    List<Long> absent = new ArrayList<>();
    definitions.locations.forEach(
        (id, location) -> {
          if (!own.test(id)) {
            return;
          }
          Path path = anchor.locationFile(id, ".def");
          if (!Files.exists(path)) {
            if (location.events() != 0) {
              absent.add(id);
            }
            return;
          }
          try (Otf2Records in = new Otf2Records(path, anchor.definitionChunkBytes(), files)) {
            files.expect(path);
            try {
              LocalDefinitions local = new LocalDefinitions();
              local.read(in, definitions.allowance, tables);
              locals.put(id, local);
            } catch (Damage damage) {
              String loss = in.position() + ": " + damage.reason();
              sink.anomaly(damage.kind(), in.position(), loss);
              losses.put(id, loss);
            }
          }
        });
    // The files are optional, but a recorder that needs them writes one for every location.
    if (locals.values().stream().anyMatch(local -> !local.isEmpty())) {
      for (long id : absent) {
        String path = anchor.locationFile(id, ".def").toString();
        String loss = path + ": the file is missing, and its location's events need it";
        sink.anomaly(MISSING_FILE, path, loss);
        losses.put(id, loss);
      }
    }
    return losses;
  }
}
