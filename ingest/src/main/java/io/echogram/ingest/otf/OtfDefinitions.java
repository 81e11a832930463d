package io.echogram.ingest.otf;

import io.echogram.ingest.archive.Allowance;
import io.echogram.ingest.archive.Anchors;
import io.echogram.ingest.archive.ArchiveFiles;
import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.Part;
import io.echogram.ingest.archive.Timer;
import io.echogram.schemas.BadInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The master file and the definitions as written. An id of 0 means none. */
final class OtfDefinitions {
  private static final long DEFAULT_TICKS_PER_SECOND = 1_000_000;

  /** Threads of threads are rare; a longer chain of parents is a cycle. */
  private static final int MOST_ANCESTORS = 64;

  record Task(String name, long parent) {}

  record Group(String name, long[] members) {}

  record Function(String name, long source) {}

  record Counter(String name, String unit, int properties) {}

  record Source(long file, long line) {}

  record Range(long first, long last) {}

  private interface LineReader {
    void read(OtfLines in) throws Damage;
  }

  /** The processes of each stream. */
  final SortedMap<Long, long[]> streams = new TreeMap<>();

  /** Processes and their threads, which OTF defines alike. */
  final SortedMap<Long, Task> tasks = new TreeMap<>();

  final Map<Long, Group> groups = new LinkedHashMap<>();
  final Map<Long, Function> functions = new HashMap<>();
  final Map<Long, String> operations = new HashMap<>();
  final Map<Long, Counter> counters = new LinkedHashMap<>();
  final Allowance allowance;
  final Timer timer;
  String creator = "";
  String version = "";
  @Nullable Range range;

  private final Path master;
  private final Map<Long, Source> sources = new HashMap<>();
  private final Map<Long, String> sourceFiles = new HashMap<>();
  private final ArchiveFiles files = new ArchiveFiles(1);
  private final Fields fields = new Fields();
  private long ticksPerSecond = DEFAULT_TICKS_PER_SECOND;

  OtfDefinitions(Path master) {
    this.master = master;
    allowance = new Allowance(master);
    readLines(master, false, this::stream);
    Path global = file(master, 0, "def");
    readLines(global, true, this::definition);
    for (long stream : streams.keySet()) {
      Path own = file(master, stream, "def");
      if (stream != 0 && Files.exists(own)) {
        readLines(own, true, this::definition);
      }
    }
    if (tasks.isEmpty() && functions.isEmpty()) {
      throw new BadInputException(global + ": defines no process and no function");
    }
    for (long[] members : streams.values()) {
      for (long id : members) {
        tasks.putIfAbsent(id, new Task("process " + id, 0));
      }
    }
    try {
      timer = new Timer(ticksPerSecond);
    } catch (Damage damage) {
      throw damage.refusal(global.toString());
    }
  }

  static Path file(Path master, long stream, String kind) {
    return OtfLines.stored(Anchors.sibling(master, "." + Long.toHexString(stream) + "." + kind));
  }

  /** {@code FILE:LINE}, if both are known. */
  @Nullable String position(long id) {
    Source source = sources.get(id);
    String file = source == null ? null : sourceFiles.get(source.file());
    return source == null || file == null || source.line() == 0 ? null : file + ":" + source.line();
  }

  /** The streams that a part reads. Those that hold threads of one process stay together. */
  List<Long> streamsOf(Part part) {
    List<List<Long>> bundles = new ArrayList<>();
    Map<Long, List<Long>> byProcess = new HashMap<>();
    streams.forEach(
        (stream, members) -> {
          List<Long> processes = Arrays.stream(members).map(this::processOf).boxed().toList();
          List<Long> bundle =
              processes.stream()
                  .map(byProcess::get)
                  .filter(Objects::nonNull)
                  .findFirst()
                  .orElseGet(ArrayList::new);
          if (bundle.isEmpty()) {
            bundles.add(bundle);
          }
          bundle.add(stream);
          processes.forEach(process -> byProcess.putIfAbsent(process, bundle));
        });
    return part.of(bundles).stream().flatMap(List::stream).toList();
  }

  /** The process that a thread belongs to. */
  long processOf(long id) {
    long ancestor = id;
    for (int i = 0; i < MOST_ANCESTORS; i++) {
      Task task = tasks.get(ancestor);
      if (task == null || task.parent() == 0 || !tasks.containsKey(task.parent())) {
        return ancestor;
      }
      ancestor = task.parent();
    }
    return id;
  }

  private void readLines(Path path, boolean mustEndLines, LineReader reader) {
    try (OtfLines in = new OtfLines(path, files, mustEndLines)) {
      try {
        while (in.next()) {
          reader.read(in);
        }
      } catch (Damage damage) {
        throw damage.refusal(in.position());
      }
    }
  }

  private void stream(OtfLines in) throws Damage {
    if (in.take('i')) {
      throw new BadInputException(
          master + ": the IOFSL layout is not supported; record with plain files");
    }
    long id = in.number();
    if (!in.take(':')) {
      throw in.expected("':'");
    }
    long[] members = in.list();
    in.finish();
    for (int i = 0; i <= members.length; i++) {
      allowance.spend(0);
    }
    streams.put(id, members);
  }

  private void definition(OtfLines in) throws Damage {
    if (in.take('#')) {
      return;
    }
    Keyword keyword = Keyword.of(in.keyword());
    switch (keyword) {
      case CREATOR -> creator = in.text();
      case VERSION -> version = versionPart(in) + "." + versionPart(in) + "." + versionPart(in);
      case TIMER_RESOLUTION -> ticksPerSecond = in.number();
      case TIME_RANGE,
          PROCESS,
          PROCESS_GROUP,
          FUNCTION,
          OPERATION,
          COUNTER,
          SOURCE,
          SOURCE_FILE -> {
        fields.read(in, true);
        allowance.spend(fields.name.length() + fields.unit.length() + 12L * fields.members.length);
        define(keyword, fields.first);
      }
      default -> {}
    }
  }

  private static long versionPart(OtfLines in) throws Damage {
    in.take('.');
    return in.number();
  }

  private void define(Keyword keyword, long id) throws Damage {
    switch (keyword) {
      case TIME_RANGE -> range = new Range(id, fields.get(Field.T));
      case PROCESS ->
          tasks.put(id, new Task(fields.nameOr("process"), fields.either(Field.PARENT, Field.P)));
      case PROCESS_GROUP -> groups.put(id, new Group(fields.nameOr("group"), fields.members));
      case FUNCTION ->
          functions.put(
              id, new Function(fields.nameOr("function"), fields.either(Field.SOURCE, Field.S)));
      case OPERATION -> operations.put(id, fields.nameOr("collective"));
      case COUNTER ->
          counters.put(
              id, new Counter(fields.nameOr("counter"), fields.unit, (int) fields.orZero(Field.P)));
      case SOURCE ->
          sources.put(
              id, new Source(fields.orZero(Field.FILE), fields.either(Field.LINE, Field.L)));
      case SOURCE_FILE -> sourceFiles.put(id, fields.name);
      default -> throw new IllegalArgumentException(keyword + " defines nothing");
    }
  }
}
