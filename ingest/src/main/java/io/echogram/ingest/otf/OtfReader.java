package io.echogram.ingest.otf;

import static io.echogram.schemas.anomaly.ArchiveAnomalies.UNFINISHED_COLLECTIVE;

import io.echogram.ingest.archive.Anchors;
import io.echogram.ingest.archive.ArchiveFiles;
import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.Part;
import io.echogram.ingest.archive.Tally;
import io.echogram.ingest.archive.TimeMerge;
import io.echogram.ingest.archive.Timer;
import io.echogram.ingest.otf.OtfDefinitions.Range;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.ingest.trace.TraceSink;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Reads an archive of OTF version 1, as VampirTrace writes it. */
public final class OtfReader implements TraceReader {
  /** A stream and its first process, or the line that IOFSL puts before those. */
  private static final Pattern MASTER =
      Pattern.compile("(\\xef\\xbb\\xbf)?\\s*(i[0-9a-f]|[0-9a-f]+[ \\t]*:[ \\t]*[0-9a-f])");

  private final Path master;
  private final OtfDefinitions definitions;
  private final ArchiveFiles files;
  private final Part part;
  private final long fingerprint;
  private final TimeMerge merge = new TimeMerge();

  private OtfReader(Path master, Part part) {
    this.master = master;
    this.part = part;
    definitions = new OtfDefinitions(master);
    files = new ArchiveFiles(definitions.streams.size());
    fingerprint = part.fingerprint(master, OtfDefinitions.file(master, 0, "def"));
  }

  /**
   * A reader, if the path is an OTF master file or the folder that holds one.
   *
   * @throws io.echogram.schemas.BadInputException for several masters in the folder, a layout that
   *     is not supported, or unreadable definitions
   */
  public static Optional<TraceReader> recognise(Path path, Part part) {
    return Anchors.find(path, "OTF", OtfReader::isMaster)
        .map(master -> new OtfReader(master, part));
  }

  /** So little could open any text, such as a log with times of day, so it takes a second sign. */
  private static boolean isMaster(Path file, String head) {
    return MASTER.matcher(head).lookingAt()
        && (file.toString().endsWith(".otf")
            || (Files.exists(OtfDefinitions.file(file, 0, "def"))
                && !Files.exists(Anchors.sibling(file, ".otf"))));
  }

  @Override
  public void read(TraceSink sink) throws Damage {
    sink.describe("format", "otf");
    sink.describe("creator", definitions.creator);
    if (!definitions.version.isEmpty()) {
      sink.describe("version", definitions.version);
    }
    sink.describe("ticks_per_second", Long.toString(definitions.timer.ticksPerSecond()));
    List<Long> own = definitions.streamsOf(part);
    OtfIds catalogue = new OtfIds(definitions, declareSpan(own, sink), sink);
    Tally tally = new Tally();
    OtfEvents events = new OtfEvents(catalogue, definitions.timer, tally, sink);
    List<Stream> streams = new ArrayList<>();
    Set<Integer> ranks = new HashSet<>();
    Set<Integer> others = new HashSet<>();
    Set<Long> mine = Set.copyOf(own);
    definitions.streams.forEach(
        (id, processes) -> {
          Arrays.stream(processes)
              .forEach(
                  process ->
                      (mine.contains(id) ? ranks : others).add(catalogue.container(process)));
          if (mine.contains(id)) {
            streams.add(new Stream(eventFile(id), processes, files, events));
          }
        });
    merge.play(streams, sink);

    Map<Integer, Long> ends = new TreeMap<>();
    for (Lane lane : catalogue.lanes) {
      long unfinished = lane.collectives.finish();
      sink.anomalies(UNFINISHED_COLLECTIVE, unfinished, "a collective has no recorded end");
      ends.merge(lane.container, lane.lastTime, Math::max);
    }
    ends.keySet().removeIf(rank -> part.isFirst() ? others.contains(rank) : !ranks.contains(rank));
    ends.forEach(sink::destroy);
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
    return merge.position(master.toString());
  }

  /** Files are open only within {@link #read}. */
  @Override
  public void close() {}

  /** Gives the trace's start: the declared one, or else the first time in any stream. */
  private long declareSpan(List<Long> streams, TraceSink sink) throws Damage {
    Timer timer = definitions.timer;
    Range range = definitions.range;
    if (range != null
        && range.first() >= 0
        && range.first() < range.last()
        && timer.holds(range.last())) {
      sink.span(timer.nanos(range.first()));
      sink.span(timer.nanos(range.last()));
      return timer.nanos(range.first());
    }
    ArchiveFiles heads = new ArchiveFiles(Integer.MAX_VALUE);
    // A part without files of its own must not put the start at 0.
    return (streams.isEmpty() ? definitions.streams.keySet().stream().limit(1) : streams.stream())
        .flatMapToLong(id -> firstTime(eventFile(id), heads).stream())
        .min()
        .orElse(0);
  }

  private OptionalLong firstTime(Path file, ArchiveFiles heads) {
    try (OtfLines in = new OtfLines(file, heads, true)) {
      while (in.next()) {
        if (in.atNumber()) {
          return OptionalLong.of(definitions.timer.nanos(Math.max(0, in.number())));
        }
      }
      return OptionalLong.empty();
    } catch (Damage reportedByTheMerge) {
      return OptionalLong.empty();
    }
  }

  private Path eventFile(long stream) {
    return OtfDefinitions.file(master, stream, "events");
  }
}
