package io.echogram.analysis.check;

import com.carrotsearch.hppc.LongArrayList;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.WindowRow;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What each rank has in its windows, and to whom it has exposed them, over the whole run. */
final class WindowLayouts {
  /** One rank's part of a window. */
  static final class Part {
    long unit = 1;
    boolean dynamic;

    /** The ends of its ranges of bytes by their starts. No two touch. */
    private final NavigableMap<Long, Long> memory = new TreeMap<>();

    /** By origin, the numbers of the calls of MPI_Win_post that named it. */
    private final Map<Integer, LongArrayList> exposures = new HashMap<>();

    boolean holds(long from, long to) {
      Map.Entry<Long, Long> range = memory.floorEntry(from);
      return range != null && range.getValue() >= to;
    }

    long size() {
      return memory.getOrDefault(0L, 0L);
    }

    /** The post that matches an origin's start, both counted from 1; UNKNOWN if none does. */
    long exposure(int origin, long start) {
      LongArrayList posts = exposures.get(origin);
      return posts != null && start >= 1 && start <= posts.size()
          ? posts.get((int) start - 1)
          : Values.UNKNOWN;
    }

    private void add(long from, long to) {
      Map.Entry<Long, Long> before = memory.floorEntry(from);
      long start = before != null && before.getValue() >= from ? before.getKey() : from;
      Map<Long, Long> touched = memory.subMap(start, true, Math.max(start, to), true);
      long end = touched.values().stream().reduce(to, Math::max);
      touched.clear();
      memory.put(start, end);
    }
  }

  private record Key(int window, int rank) {}

  private final Map<Key, Part> parts = new HashMap<>();

  WindowLayouts(RunView run) {
    run.ordered(
        Fact.WINDOWS,
        Query.ALL,
        row -> row.event().compareTo(WindowRow.Event.EXPOSES) <= 0,
        WindowRow.BY_TIME,
        this::add);
  }

  /** Null if the rank's records do not have it, or not yet. */
  @Nullable Part of(int window, int rank) {
    return parts.get(new Key(window, rank));
  }

  private void add(WindowRow row) {
    Part part = parts.computeIfAbsent(new Key(row.window(), row.rank()), first -> new Part());
    switch (row.event()) {
      case HAS_MEMORY -> {
        part.unit = row.displacement();
        part.add(row.from(), row.to());
      }
      case IS_DYNAMIC -> part.dynamic = true;
      case ATTACHES -> part.add(row.from(), row.to());
      default ->
          part.exposures
              .computeIfAbsent(row.target(), first -> new LongArrayList())
              .add(row.epochNumber());
    }
  }
}
