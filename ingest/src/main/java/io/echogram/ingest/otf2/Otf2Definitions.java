package io.echogram.ingest.otf2;

import io.echogram.ingest.archive.Allowance;
import io.echogram.ingest.archive.ArchiveFiles;
import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.Timer;
import io.echogram.schemas.rows.TimeCategory;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The global definitions as written. Their fields are ids, which may refer forward. */
final class Otf2Definitions {
  static final int UNDEFINED = -1;
  static final int MPI = 4;

  record Clock(Timer timer, long offset, long length) {}

  record Node(int name, int className) {}

  record LocationGroup(int name, boolean accelerator, int node) {}

  record Location(int name, long events, int group) {}

  record Source(int file, int line) {}

  record Region(int name, Source source, boolean onFile) {}

  record Context(int region, int source) {}

  /** With {@code worldRanks}, events give ranks in the world and not in this group. */
  record Group(int name, int kind, int paradigm, boolean worldRanks, long[] members) {
    static final int LOCATIONS = 1;
    static final int WORLD = 4;
    static final int RANKS = 5;
    static final int SELF = 6;
  }

  /** {@code otherGroup} is UNDEFINED but for an inter-communicator. */
  record Comm(int name, int group, int otherGroup) {}

  record Counter(int name, int mode, double scale, int unit) {}

  /** The role of a region. */
  private static final int FILE_IO = 27;

  final Map<Integer, String> strings = new HashMap<>();
  final Map<Integer, Node> nodes = new HashMap<>();
  final Map<Integer, LocationGroup> locationGroups = new LinkedHashMap<>();
  final Map<Long, Location> locations = new LinkedHashMap<>();
  final Map<Integer, Region> regions = new HashMap<>();
  final Map<Integer, Source> sources = new HashMap<>();
  final Map<Integer, Context> contexts = new HashMap<>();
  final Map<Integer, Group> groups = new LinkedHashMap<>();
  final Map<Integer, Comm> comms = new LinkedHashMap<>();
  final Map<Integer, Integer> commOfWindow = new HashMap<>();
  final Map<Integer, Counter> counters = new LinkedHashMap<>();
  final Map<Integer, int[]> metricClasses = new LinkedHashMap<>();
  final Map<Integer, Integer> classOfInstance = new HashMap<>();

  /** Per paradigm, the location of each rank. Apart from groups: EZTrace uses its id twice. */
  final Map<Integer, long[]> worlds = new HashMap<>();

  final Allowance allowance;
  final Clock clock;

  Otf2Definitions(Anchor anchor) {
    allowance = new Allowance(anchor.path());
    try (Otf2Records in =
        new Otf2Records(
            anchor.globalDefinitions(), anchor.definitionChunkBytes(), new ArchiveFiles(1))) {
      try {
        clock = readAll(in);
      } catch (Damage damage) {
        throw damage.refusal(in.position());
      }
    }
  }

  String text(int id, String otherwise) {
    String text = strings.get(id);
    return text == null || text.isEmpty() ? otherwise : text;
  }

  /** {@code FILE:LINE}, if both are known. */
  @Nullable String position(@Nullable Source source) {
    String file = source == null ? "" : text(source.file(), "");
    return source == null || file.isEmpty() || source.line() <= 0
        ? null
        : file + ":" + source.line();
  }

  private Clock readAll(Otf2Records in) throws Damage {
    Clock found = null;
    for (int type = in.next(); type != Otf2Records.END_OF_FILE; type = in.next()) {
      in.beginBody();
      allowance.spend(0);
      switch (type) {
        case 5 -> found = new Clock(new Timer(in.c64()), in.c64(), in.c64());
        case 10 -> string(in.c32(), in.text());
        case 12 -> nodes.put(in.c32(), new Node(in.c32(), in.c32()));
        case 13 ->
            locationGroups.put(in.c32(), new LocationGroup(in.c32(), in.u8() == 2, in.c32()));
        case 14 -> location(in);
        case 15 -> region(in);
        case 18 -> group(in);
        case 19 -> counter(in);
        case 20 -> metricClass(in);
        case 21 -> classOfInstance.put(in.c32(), in.c32());
        case 22 -> comms.put(in.c32(), new Comm(in.c32(), in.c32(), UNDEFINED));
        case 24 -> window(in);
        case 33 -> sources.put(in.c32(), new Source(in.c32(), in.c32()));
        case 34 -> contexts.put(in.c32(), new Context(in.c32(), in.c32()));
        case 43 -> comms.put(in.c32(), new Comm(in.c32(), in.c32(), in.c32()));
        default -> {}
      }
      in.endBody();
    }
    if (found == null) {
      throw Damage.unreadable("the definitions have no clock properties");
    }
    return found;
  }

  /** Whether its threads' waits are regions, so that what a further thread does is all recorded. */
  boolean hasIdling() {
    return regions.values().stream()
        .anyMatch(region -> TimeCategory.isWaiting(text(region.name(), "")));
  }

  private void string(int id, String text) {
    allowance.spend(text.length());
    strings.put(id, text);
  }

  private void location(Otf2Records in) throws Damage {
    long id = in.c64();
    int name = in.c32();
    in.u8(); // kind
    locations.put(id, new Location(name, in.c64(), in.c32()));
  }

  private void region(Otf2Records in) throws Damage {
    int id = in.c32();
    int name = in.c32();
    in.c32(); // description
    in.u8(); // kind
    Source source = new Source(in.c32(), in.c32());
    boolean onFile = false;
    if (in.hasMore()) {
      in.c32(); // last line
    }
    if (in.hasMore()) {
      in.c32(); // canonical name
      onFile = in.hasMore() && in.u8() == FILE_IO;
    }
    regions.put(id, new Region(name, source, onFile));
  }

  private void group(Otf2Records in) throws Damage {
    int id = in.c32();
    int name = in.c32();
    int oldKind = in.u8();
    int count = in.count(in.c32());
    allowance.spend((long) count * Long.BYTES);
    long[] members = new long[count];
    for (int i = 0; i < count; i++) {
      members[i] = in.c64();
    }
    int kind = in.hasMore() ? in.u8() : kindBefore12(oldKind);
    int paradigm = in.hasMore() ? in.u8() : MPI;
    boolean worldRanks = in.hasMore() && (in.c32() & 1) != 0;
    if (kind == Group.WORLD) {
      worlds.put(paradigm, members);
    }
    if (kind != Group.WORLD || !groups.containsKey(id)) {
      groups.put(id, new Group(name, kind, paradigm, worldRanks, members));
    }
  }

  private static int kindBefore12(int oldKind) {
    return switch (oldKind) {
      case 4 -> Group.RANKS;
      case 5 -> Group.SELF;
      case 6 -> Group.WORLD;
      default -> oldKind;
    };
  }

  private void counter(Otf2Records in) throws Damage {
    int id = in.c32();
    int name = in.c32();
    in.c32(); // description
    in.u8(); // source
    int mode = in.u8();
    in.u8(); // value type, which each sample repeats
    double scale = Math.pow(in.u8() == 0 ? 2 : 10, (double) in.c64());
    counters.put(id, new Counter(name, mode, scale, in.c32()));
  }

  private void metricClass(Otf2Records in) throws Damage {
    int id = in.c32();
    int[] members = new int[in.u8()];
    allowance.spend((long) members.length * Long.BYTES);
    for (int i = 0; i < members.length; i++) {
      members[i] = in.c32();
    }
    metricClasses.put(id, members);
  }

  private void window(Otf2Records in) throws Damage {
    int id = in.c32();
    in.c32(); // name
    commOfWindow.put(id, in.c32());
  }
}
