package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.TimeMerge;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Limits;
import io.echogram.schemas.TraceFormats;
import io.echogram.schemas.Values;
import io.echogram.schemas.anomaly.ArchiveAnomalies;
import io.echogram.schemas.anomaly.CollectorAnomalies;
import io.echogram.schemas.anomaly.TraceAnomalies;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;

/** Tells a sink one share of a job, round after round, and then how its ranks have ended. */
final class JobPlayer implements Closeable {
  static final String WHY_UNCOMPARED =
      "ECHOGRAM_CLOCKS is off, the program uses only sessions, or not all ranks were seen to have the collector";

  private static final int ALL_BUFFERS_BYTES = 32 << 20;
  private static final int NO_SPACE = 28;
  private static final Map<Integer, String> ERRORS =
      Map.of(
          NO_SPACE,
          "the disk is full",
          122,
          "the quota is used up",
          27,
          "the file has reached ulimit -f",
          12,
          "memory ran out");

  private final Folder folder;
  private final Segments segments;
  private final FileHeader job;
  private final Share share;
  private final boolean drift;
  private final TraceSink sink;
  private final TimeMerge merge;
  private final Places places;
  private final Transports transports;
  private final MpiJob shared;
  private final RankUsage.Variables variables;
  private final long zero;
  private final Set<Integer> stopped = new HashSet<>();
  private final Map<Integer, MpiRank> ranks = new TreeMap<>();
  private final Map<Integer, LongUnaryOperator> clocks = new HashMap<>();
  private final Map<Integer, String> nodes = new HashMap<>();
  private final NavigableMap<Folder.Entry, ThreadStream> streams = new TreeMap<>();

  /**
   * @param job the header of any of its files
   * @param drift whether to use the clocks' last comparison, which a live run cannot
   */
  JobPlayer(
      Folder folder,
      Segments segments,
      FileHeader job,
      Share share,
      boolean drift,
      TimeMerge merge,
      TraceSink sink) {
    this.folder = folder;
    this.segments = segments;
    this.job = job;
    this.share = share;
    this.drift = drift;
    this.merge = merge;
    this.sink = sink;
    sink.describe("format", TraceFormats.COLLECTOR);
    sink.describe("creator", "Echogram's collector");
    sink.describe("library", job.library());
    long wall = job.first().time() + job.first().offset();
    // Sources that have not compared their clocks can agree on no other beginning than 1970.
    zero = job.isByWallClock() && share.source(job).isOnly() ? wall : job.origin();
    int first = Values.NONE;
    for (int rank = 0; rank < job.ranks(); rank++) {
      int container =
          sink.container(
              "rank-" + rank, "process", Values.NONE, job.isByWallClock() ? wall - zero : 0);
      sink.rank(container, rank);
      first = rank == 0 ? container : first;
    }
    int base = first;
    variables = new RankUsage.Variables(sink);
    transports = new Transports(folder, job);
    places = new Places(folder, problem -> sink.anomaly(CollectorAnomalies.NO_PLACES, problem));
    shared =
        new MpiJob(
            sink,
            rank -> rank >= 0 && rank < job.ranks() ? base + rank : Values.NONE,
            places,
            (sender, receiver) -> transports.bufferedBelow(sender - base, receiver - base));
  }

  void play(List<Rounds.Extent> round) throws Damage {
    List<ThreadStream> playing = new ArrayList<>();
    for (Rounds.Extent extent : round) {
      ThreadStream stream = stream(extent.file());
      if (stream.loss == null) {
        stream.allow(extent);
        playing.add(stream);
      }
    }
    merge.play(playing, sink);
  }

  /** Whether a file has records that are yet to be played, and can be. */
  boolean isBehind(Rounds.Extent extent) {
    ThreadStream stream = streams.get(extent.file());
    return stream == null || (stream.loss == null && stream.offset() < extent.length());
  }

  long bytesRead() {
    return streams.values().stream().mapToLong(ThreadStream::offset).sum();
  }

  /** The time of the latest record. */
  long latest() {
    return streams.values().stream()
        .mapToLong(stream -> stream.player.latest())
        .reduce(-Limits.TIME_NS, Math::max);
  }

  /** A rank that is no longer recorded must not be taken for one that hangs. */
  void noteIfStopped(FileHeader main) {
    if (main.state() > FileHeader.EXITED && stopped.add(main.rank())) {
      String where = folder.file(new Folder.Entry(main.rank(), 0)).toString();
      sink.anomaly(CollectorAnomalies.RECORDING_STOPPED, where, whyStopped(main));
    }
  }

  private static String whyStopped(FileHeader main) {
    return "the recording of rank-"
        + main.rank()
        + " stopped, since "
        + (main.state() == FileHeader.AT_LIMIT
            ? "it has reached its size limit"
            : ERRORS.getOrDefault(main.error(), "it could not write (errno " + main.error() + ")"));
  }

  void finish() {
    ranks.forEach(this::end);
    for (Folder.Entry entry : folder.entries()) {
      if (!streams.containsKey(entry)
          && (ranks.containsKey(entry.rank()) || share.has(entry.rank(), job.ranks()))) {
        explainUnread(entry);
      }
    }
    for (int rank = 0; rank < job.ranks(); rank++) {
      if (share.has(rank, job.ranks()) && !ranks.containsKey(rank)) {
        String name = folder.path().resolve(Folder.name(rank, 0)).toString();
        sink.anomaly(ArchiveAnomalies.MISSING_FILE, name, "rank-" + rank + " has no records here");
        omits(shared.container(rank), "rank-" + rank + " has no records");
      }
    }
    if (share.node() != null && ranks.size() < share.size(job)) {
      sink.anomaly(
          ArchiveAnomalies.MISSING_FILE,
          folder.path().toString(),
          "only "
              + ranks.size()
              + " of the "
              + share.size(job)
              + " ranks of "
              + share.node()
              + " have records");
    }
    if (share.part().isFirst()) {
      folder
          .notes()
          .forEach(
              note ->
                  sink.anomaly(CollectorAnomalies.NOT_RECORDED, folder.path().toString(), note));
      if (job.isByWallClock()
          && folder.firstHeaders().stream()
              .anyMatch(each -> !each.machine().equals(job.machine()))) {
        sink.anomaly(
            ArchiveAnomalies.UNSYNCHRONISED_CLOCKS,
            folder.path().toString(),
            "the nodes' clocks were not compared, since " + WHY_UNCOMPARED);
      }
    }
  }

  @Override
  public void close() {
    places.close();
  }

  private ThreadStream stream(Folder.Entry entry) throws Damage {
    ThreadStream stream = streams.get(entry);
    if (stream == null) {
      if (!clocks.containsKey(entry.rank())) {
        FileHeader main = FileHeader.read(folder.file(new Folder.Entry(entry.rank(), 0)));
        if (main == null || !main.isOfJob(job)) {
          throw Damage.unreadable(folder.file(entry) + " is not the file that was followed before");
        }
        clocks.put(entry.rank(), main.clock(zero, drift));
        transports.add(main);
        nodes.put(entry.rank(), main.node());
        sink.runsOn(shared.container(entry.rank()), main.node(), null);
      }
      LongUnaryOperator clock = Objects.requireNonNull(clocks.get(entry.rank()));
      MpiRank rank = ranks.computeIfAbsent(entry.rank(), number -> new MpiRank(shared, number));
      Folder.Entry first = new Folder.Entry(entry.rank(), 0);
      rank.recordsIdling = job.version() >= 3;
      rank.threads = () -> rank.checked || rank.recordsIdling ? threads(first) : 0;
      ThreadStream.Player player =
          entry.thread() == Folder.Entry.USAGE
              ? new RankUsage(
                  rank, Objects.requireNonNull(nodes.get(entry.rank())), variables, clock)
              : new MpiThread(rank, rank.lane(entry.thread()), clock);
      int buffer =
          Math.max(2 << 10, Math.min(256 << 10, ALL_BUFFERS_BYTES / Math.max(1, share.size(job))));
      stream =
          new ThreadStream(new RecordFile(folder.file(entry), buffer, segments), player, clock);
      streams.put(entry, stream);
    }
    return stream;
  }

  /** One is assumed where the recording has stopped, since that rules out a false deadlock. */
  private int threads(Folder.Entry first) {
    FileHeader header = folder.header(first);
    return header == null || header.state() > FileHeader.EXITED ? 1 : header.threads();
  }

  private void end(int number, MpiRank rank) {
    Folder.Entry main = new Folder.Entry(number, 0);
    Collection<ThreadStream> own = streams.subMap(main, new Folder.Entry(number + 1, 0)).values();
    long last = own.stream().mapToLong(stream -> stream.player.latest()).max().orElseThrow();
    Optional<String> loss =
        own.stream().map(stream -> stream.loss).filter(Objects::nonNull).findFirst();
    FileHeader header = folder.header(main);
    String where = folder.file(main).toString();
    if (rank.checked
        && rank.lastWords == null
        && header != null
        && header.state() == FileHeader.EXITED
        && loss.isEmpty()) {
      rank.lastWords =
          () ->
              sink.fault(
                  rank.container,
                  last,
                  MpiThread.ABORTED,
                  Values.NONE,
                  Values.NONE,
                  "it exits without MPI_Finalize");
    }
    own.forEach(stream -> stream.player.finish());
    rank.finish(rank.finalized);
    if (header != null && header.state() > FileHeader.EXITED) {
      noteIfStopped(header);
      loss = Optional.of(whyStopped(header));
    } else if (header != null && !rank.finalized && loss.isEmpty()) {
      explainEarlyEnd(header, where);
    }
    loss.ifPresent(why -> omits(rank.container, why));
    // A rank that was killed may have been in its call for as long as any other went on.
    if (last != Values.UNKNOWN
        && (rank.finalized
            || loss.isPresent()
            || (header != null && header.state() == FileHeader.EXITED))) {
      long exit =
          header != null && header.state() == FileHeader.EXITED && loss.isEmpty()
              ? Objects.requireNonNull(clocks.get(number)).applyAsLong(header.stateTime())
              : last;
      sink.destroy(rank.container, exit > last && exit < Limits.TIME_NS ? exit : last);
    }
  }

  private void explainEarlyEnd(FileHeader header, String where) {
    String rank = "rank-" + header.rank();
    JobStatus status = JobStatus.of(folder);
    if (header.state() == FileHeader.EXITED) {
      sink.anomaly(CollectorAnomalies.RANK_FAILED, where, rank + " exited without MPI_Finalize");
    } else if (status.wasEnded(JobStatus.End.TIME_LIMIT, folder)) {
      sink.anomaly(
          CollectorAnomalies.TIME_LIMIT, where, "check ended " + rank + " at its time limit");
    } else if (status.wasEnded(JobStatus.End.DEADLOCK, folder)) {
      sink.anomaly(
          CollectorAnomalies.ENDED_BY_CHECK,
          where,
          "check ended " + rank + " because of a deadlock");
    } else if (header.isHeld()) {
      sink.anomaly(TraceAnomalies.CUT_OFF, where, rank + " is still running");
    } else if (header.isOrphaned() || status.hasEnded() || Places.areKept(folder)) {
      sink.anomaly(CollectorAnomalies.RANK_FAILED, where, rank + " crashed or was killed");
    } else {
      sink.anomaly(
          TraceAnomalies.CUT_OFF,
          where,
          "the records of "
              + rank
              + " stop before MPI_Finalize, and nothing shows that the job had ended. The folder may have been copied while it ran");
    }
  }

  private void explainUnread(Folder.Entry entry) {
    String where = folder.file(entry).toString();
    try {
      FileHeader header = FileHeader.read(folder.file(entry));
      if (header != null && !header.isOfJob(job)) {
        sink.anomaly(CollectorAnomalies.NOT_RECORDED, where, "the file is another job's");
      }
    } catch (Damage damage) {
      sink.anomaly(damage.kind(), where, damage.reason());
    }
  }

  private void omits(int container, String why) {
    sink.omitsSends(container, why);
    sink.omitsReceives(container, why);
  }
}
