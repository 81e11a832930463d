package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.Part;
import io.echogram.ingest.archive.TimeMerge;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Limits;
import io.echogram.schemas.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a collector's folder: as it is, or as it grows until its ranks have ended. */
public final class FolderReader implements TraceReader {
  /**
   * How to follow a folder.
   *
   * @param run tells this follower's notes from those of others
   * @param pause waits a little for more
   * @param over whether to take what there is and end, even if ranks are left
   */
  public record Following(String run, Runnable pause, BooleanSupplier over) {}

  /**
   * Ranks that are not there this long after the others have gone will not come, and what other
   * machines have written has arrived.
   */
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(3);

  private final Folder folder;
  private final Share share;
  private final @Nullable Following following;
  private final TimeMerge merge = new TimeMerge();
  private @Nullable JobPlayer player;
  private long fingerprint;
  private long bytes;

  public FolderReader(Folder folder, Share share, @Nullable Following following) {
    this.folder = folder;
    this.share = share;
    this.following = following;
  }

  /** A reader, if the path is a folder that the collector has written to. */
  public static Optional<TraceReader> recognise(Path path, Part part) {
    Folder folder = new Folder(path);
    if (!folder.hasRanks() && folder.notes().isEmpty()) {
      return Optional.empty();
    }
    FolderReader reader = new FolderReader(folder, new Share(part, null), null);
    if (reader.job() == null) {
      throw reader.empty();
    }
    return Optional.of(reader);
  }

  /**
   * Whether a follower has fed a run from this folder. Its order of events is not that of a plain
   * reading, so only following can resume the run.
   */
  public static boolean wasFollowed(Folder folder, String run, Source source) {
    return Files.exists(Rounds.path(folder, run, source));
  }

  /** Whether anything on this machine shows that the launch may still write. */
  public static boolean isAlive(Folder folder) {
    return JobStatus.of(folder).runsHere()
        || folder.firstHeaders().stream().anyMatch(FileHeader::isHeld);
  }

  /** Which of its run's sources it is; empty until one of its ranks has begun. */
  public Optional<Source> source() {
    return Optional.ofNullable(job()).map(share::source);
  }

  @Override
  public void read(TraceSink sink) throws IOException {
    FileHeader job = job();
    while (job == null && following != null && !following.over.getAsBoolean()) {
      following.pause.run();
      job = job();
    }
    job = job != null ? job : job();
    if (job == null) {
      throw empty();
    }
    fingerprint = share.source(job).isOnly() ? 0 : job.origin() * 31 + job.ranks();
    Segments segments =
        following == null
            ? Segments.kept(folder)
            : Segments.of(folder, following.run, (double) share.size(job) / job.ranks());
    // The follower of one node may begin when that of another has dropped records already.
    if (Segments.areDropped(folder)
        && (following == null
            || share.node() == null
            || wasFollowed(folder, following.run, share.source(job)))) {
      throw Segments.refusal(folder);
    }
    try (JobPlayer playing =
        new JobPlayer(folder, segments, job, share, following == null, merge, sink)) {
      player = playing;
      if (following == null) {
        List<Rounds.Extent> all = extents(mains(job));
        bytes = all.stream().mapToLong(Rounds.Extent::length).sum();
        playing.play(all);
      } else {
        follow(job, playing, segments, following, sink);
      }
      playing.finish();
    }
  }

  @Override
  public double progress() {
    return player == null || bytes <= 0
        ? Double.NaN
        : Math.min(1, (double) player.bytesRead() / bytes);
  }

  @Override
  public long fingerprint() {
    return fingerprint;
  }

  @Override
  public String position() {
    return merge.position(folder.path().toString());
  }

  @Override
  public void close() {}

  private void follow(
      FileHeader job, JobPlayer playing, Segments segments, Following how, TraceSink sink)
      throws IOException {
    try (Rounds rounds = new Rounds(Rounds.path(folder, how.run, share.source(job)))) {
      for (List<Rounds.Extent> round = rounds.repeat(); !round.isEmpty(); round = rounds.repeat()) {
        playing.play(round);
      }
      long lastSeenAlive = System.nanoTime();
      long latest = playing.latest();
      long latestSeen = lastSeenAlive;
      for (boolean last = false; !last; ) {
        last = how.over.getAsBoolean();
        long looked = System.nanoTime();
        List<FileHeader> mains = mains(job);
        if (mains.stream().anyMatch(FileHeader::mayRun)) {
          lastSeenAlive = System.nanoTime();
        } else {
          last |=
              ((mains.size() == share.size(job) && mains.stream().allMatch(FileHeader::isLocal))
                  || System.nanoTime() - lastSeenAlive > GRACE_NANOS);
        }
        // What another machine writes through a mapping can be seen here in pieces, and out of
        // order.
        boolean all = last;
        List<FileHeader> readable = mains.stream().filter(main -> all || main.isLocal()).toList();
        List<Rounds.Extent> round = extents(readable).stream().filter(playing::isBehind).toList();
        if (!round.isEmpty()) {
          note(rounds, round, segments);
          playing.play(round);
        }
        readable.forEach(playing::noteIfStopped);
        if (playing.latest() > latest) {
          latest = playing.latest();
          latestSeen = System.nanoTime();
        }
        // The ranks' time goes on while they write nothing.
        sink.reached(
            readable.size() == share.size(job) && latest > -Limits.TIME_NS
                ? latest + Math.max(0, looked - latestSeen)
                : -Limits.TIME_NS);
        if (!last) {
          how.pause.run();
        }
      }
    }
  }

  private static void note(Rounds rounds, List<Rounds.Extent> round, Segments segments) {
    try {
      if (segments.isFull()) {
        rounds.forget();
      } else {
        segments.count(rounds.note(round));
      }
    } catch (IOException fullDisk) {
      // Only resuming needs the notes, and that is refused if they do not lead to the same run.
    }
  }

  /** The header of its first rank that has one. */
  private @Nullable FileHeader job() {
    return folder.entries().stream()
        .filter(entry -> entry.thread() == 0)
        .map(folder::header)
        .filter(header -> header != null && (share.node() == null || share.has(header)))
        .findFirst()
        .orElse(null);
  }

  /** Those of the first threads of its ranks. */
  private List<FileHeader> mains(FileHeader job) {
    List<FileHeader> mains = new ArrayList<>();
    for (Folder.Entry entry : folder.entries()) {
      FileHeader header =
          entry.thread() == 0 && (share.node() != null || share.has(entry.rank(), job.ranks()))
              ? folder.header(entry)
              : null;
      if (header != null && header.isOfJob(job) && share.has(header)) {
        mains.add(header);
      }
    }
    return mains;
  }

  /**
   * All that can be read of some ranks. A thread's record can depend on another's, so the threads
   * of a rank are read up to a stamp that was seen before their lengths were.
   */
  private List<Rounds.Extent> extents(List<FileHeader> mains) {
    Map<Integer, Long> stamps = new HashMap<>();
    mains.forEach(main -> stamps.put(main.rank(), 0L));
    headers(stamps.keySet())
        .forEach(header -> stamps.merge(header.rank(), header.latest(), Math::max));
    List<FileHeader> headers = headers(stamps.keySet());
    Map<Integer, Long> threads =
        headers.stream()
            .filter(header -> header.thread() != Folder.Entry.USAGE)
            .collect(Collectors.groupingBy(FileHeader::rank, Collectors.counting()));
    List<Rounds.Extent> extents = new ArrayList<>();
    for (FileHeader header : headers) {
      boolean alone = threads.getOrDefault(header.rank(), 1L) == 1;
      // A rank that is gone may have written a record and not yet its stamp.
      boolean grows = following != null && header.isHeld();
      extents.add(
          new Rounds.Extent(
              new Folder.Entry(header.rank(), header.thread()),
              header.length(),
              grows ? stamps.getOrDefault(header.rank(), 0L) : Long.MAX_VALUE,
              alone));
    }
    return extents;
  }

  private List<FileHeader> headers(Set<Integer> ranks) {
    return folder.entries().stream()
        .filter(entry -> ranks.contains(entry.rank()))
        .map(folder::header)
        .filter(Objects::nonNull)
        .toList();
  }

  private BadInputException empty() {
    for (Folder.Entry entry : folder.entries()) {
      try {
        FileHeader.read(folder.file(entry));
      } catch (Damage damage) {
        return damage.refusal(folder.file(entry).toString());
      }
    }
    List<String> notes = folder.notes();
    return new BadInputException(
        folder.path()
            + ": no rank"
            + (share.node() == null ? "" : " of the node " + share.node())
            + " was recorded"
            + (notes.isEmpty() ? "" : ": " + notes.get(0)));
  }
}
