package io.echogram.cli.load;

import io.echogram.ingest.Formats;
import io.echogram.ingest.archive.Part;
import io.echogram.ingest.collector.Folder;
import io.echogram.ingest.collector.FolderReader;
import io.echogram.ingest.collector.Launch;
import io.echogram.ingest.collector.Share;
import io.echogram.ingest.follow.FollowedFile;
import io.echogram.ingest.record.BatchSink;
import io.echogram.ingest.record.Recording;
import io.echogram.ingest.record.RunOptions;
import io.echogram.ingest.simgrid.platform.PlatformFiles;
import io.echogram.ingest.trace.Network;
import io.echogram.ingest.trace.TraceReader;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.PlainText;
import io.echogram.schemas.Source;
import io.echogram.server.report.Words;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A trace that the user has named, with all that is needed to read it into a run. */
public final class Trace {
  private static final String STANDARD_INPUT = "-";

  /** What recorders call every archive, which tells one run from another no better than that. */
  private static final Set<String> STOCK_NAMES = Set.of("traces", "eztrace_log");

  private static final Duration FOLLOWING_PAUSE = Duration.ofMillis(40);

  private final Path path;
  private final boolean repeatable;
  private final long windowNanos;
  private final @Nullable String step;
  private final @Nullable Network network;
  private final Function<Recording, TraceReader> opener;
  private Map<String, Long> clockOffsets = Map.of();
  private Consumer<TraceSink> lastWord = sink -> {};
  private Map<String, String> labels;
  private boolean watched;
  private double speed;
  private Source writer = Source.ONLY;
  private Part part = Part.WHOLE;
  private @Nullable Launch launch;

  private Trace(
      Path path,
      boolean repeatable,
      TraceOptions options,
      Optional<PlatformFiles> platform,
      Function<Recording, TraceReader> opener) {
    this.path = path;
    this.repeatable = repeatable;
    this.opener = opener;
    windowNanos = options.windowNanos();
    step = options.step();
    labels = options.labels().given();
    network = options.network(platform);
    if (network != null) {
      network.recordedIn(path);
    }
  }

  /** A file, an archive's folder, a pipe, or - for standard input. */
  public static Trace named(String name, TraceOptions options) {
    return named(name, options, Part.WHOLE);
  }

  /** One part of an archive. */
  public static Trace named(String name, TraceOptions options, Part part) {
    if (part.count() > 1
        && (name.equals(STANDARD_INPUT) || options.correctsClocks() || isPipe(Path.of(name)))) {
      throw new BadInputException(
          options.correctsClocks()
              ? "--correct-clocks needs all ranks in one process: leave out it or --part"
              : "--part needs an archive, and not a stream");
    }
    long unit = options.nanosPerUnit();
    Path path = Path.of(name);
    if (name.equals(STANDARD_INPUT)) {
      return live(
          Path.of("stdin"), new FileInputStream(FileDescriptor.in), options, Optional.empty());
    }
    if (isPipe(path)) {
      return live(path, new FollowedFile(path), options, Optional.empty());
    }
    Launch launch = launchOf(path, options);
    Path read = launch == null ? path : launch.folder().path();
    // Opened now, so that a trace that is not there is refused before anything is started.
    Deque<TraceReader> opened = new ArrayDeque<>(List.of(Formats.open(read, unit, part)));
    Trace trace =
        new Trace(
            path,
            true,
            options,
            Files.isRegularFile(path) ? PlatformFiles.besideTrace(path) : Optional.empty(),
            recording -> opened.isEmpty() ? Formats.open(read, unit, part) : opened.remove());
    trace.writer = part.source();
    trace.launch = launch;
    trace.part = part;
    return trace;
  }

  /** The one that the user has chosen, or else the longest. Null for a trace of another format. */
  private static @Nullable Launch launchOf(Path path, TraceOptions options) {
    if (options.launch().isPresent()) {
      return Launch.numbered(path, options.launch().getAsInt());
    }
    List<Launch> all = Launch.in(path);
    if (all.size() < 2) {
      return all.isEmpty() ? null : all.get(0);
    }
    Launch longest = Collections.max(all, Comparator.comparingLong(Launch::duration));
    System.err.println(
        Words.plain(
            "Taking the longest launch in "
                + path
                + ", "
                + longest.describe()
                + ". --launch N takes another: "
                + Launch.describe(all.stream().filter(each -> !each.equals(longest)).toList())
                + "."));
    return longest;
  }

  private static boolean isPipe(Path path) {
    return Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path);
  }

  /** Text that can keep its reader waiting, and can be read only once. */
  public static Trace live(
      Path path, InputStream input, TraceOptions options, Optional<PlatformFiles> platform) {
    options.checkReadOnce("a stream");
    long unit = options.nanosPerUnit();
    return new Trace(
        path,
        false,
        options,
        platform,
        recording -> Formats.text(path.toString(), recording.live(input), unit, () -> Double.NaN));
  }

  /**
   * One launch of a collector's folder, as it grows.
   *
   * @see FolderReader.Following
   */
  public static Trace following(
      Launch launch, Share share, String run, BooleanSupplier over, TraceOptions options) {
    Trace trace =
        new Trace(
            launch.number() == 1 ? launch.folder().path() : launch.folder().root(),
            false,
            options,
            Optional.empty(),
            recording -> follower(launch.folder(), share, run, over, recording));
    trace.launch = launch;
    return trace;
  }

  private static TraceReader follower(
      Folder folder, Share share, String run, BooleanSupplier over, Recording recording) {
    return new FolderReader(
        folder, share, new FolderReader.Following(run, recording.pause(FOLLOWING_PAUSE), over));
  }

  /** Empty unless it is a collector's folder. */
  public Optional<Launch> launch() {
    return Optional.ofNullable(launch);
  }

  /** Which of its run's sources it is. */
  public Source writer() {
    return writer;
  }

  /** Makes it one of several sources. */
  public Trace asSource(Source source) {
    writer = source;
    return this;
  }

  /** Whether it can be read more than once. */
  public boolean isRepeatable() {
    return repeatable;
  }

  /** Nanoseconds to add to each rank's stamps, by its name. */
  public Trace withClockOffsets(Map<String, Long> offsets) {
    clockOffsets = offsets;
    return this;
  }

  /** For a command that Echogram runs. */
  public Trace withLabels(Map<String, String> all) {
    labels = all;
    watched = true;
    return this;
  }

  /** In trace seconds per second. */
  public Trace withSpeed(double factor) {
    speed = factor;
    return this;
  }

  /** See {@link Recording#read}. */
  public Trace withLastWord(Consumer<TraceSink> word) {
    lastWord = word;
    return this;
  }

  /** The run's name unless the user gives one: the file's, without its endings. */
  public String defaultRunName() {
    return runName(defaultRunName(path));
  }

  /** The run's name, given that of the first launch's run. */
  public String runName(String first) {
    return launch == null ? first : launch.runName(first);
  }

  public static String defaultRunName(Path path) {
    Path whole = path.toAbsolutePath().normalize();
    String name = String.valueOf(whole.getFileName());
    if (!Files.isDirectory(whole)) {
      name = name.replaceFirst("(?i)(?<=.)\\.gz$", "").replaceFirst("(?<=.)\\.[^.]*$", "");
    }
    Path folder = whole.getParent();
    if (STOCK_NAMES.contains(name.toLowerCase(Locale.ROOT))
        && folder != null
        && folder.getFileName() != null) {
      name = folder.getFileName().toString();
    }
    name = PlainText.CONTROLS.matcher(name).replaceAll("_");
    return name.substring(0, Math.min(name.length(), 180));
  }

  /** Reads it all into a batch sink, with a progress bar if standard error is a terminal. */
  public Recording.Result read(String run, BatchSink batchSink) {
    return read(run, batchSink, Math.min(RunOptions.BATCH_ROWS, batchSink.mostRows()));
  }

  public Recording.Result read(String run, BatchSink batchSink, int batchRows) {
    String source = String.valueOf(path.toAbsolutePath().normalize().getFileName());
    Recording recording =
        new Recording(
            new RunOptions(
                run, source, windowNanos, network, clockOffsets, speed, batchRows, writer, step));
    Map<String, String> all = new HashMap<>(LabelOption.kept(path));
    boolean recorded = watched || !all.isEmpty();
    all.putAll(labels);
    try (TraceReader reader = open(run, batchSink, recording);
        ShownProgress shown = new ShownProgress(run)) {
      Labeller labeller = new Labeller(all, recorded);
      return recording.read(reader, batchSink.after(labeller::see).after(shown::see), lastWord);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A run that watch or a follower has begun goes on in the order in which they read it. */
  private TraceReader open(String run, BatchSink batchSink, Recording recording) {
    Folder folder = launch == null || !repeatable ? null : launch.folder();
    return folder != null
            && FolderReader.wasFollowed(folder, run, writer)
            && !batchSink.history().checkpoints().isEmpty()
        ? follower(
            folder, new Share(part, null), run, () -> !FolderReader.isAlive(folder), recording)
        : opener.apply(recording);
  }
}
