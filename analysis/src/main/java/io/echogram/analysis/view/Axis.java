package io.echogram.analysis.view;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import com.carrotsearch.hppc.IntIntHashMap;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.CallRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ranks or the lanes along one side of a picture, neighbours joined into equal groups. */
public final class Axis {
  /**
   * A rank, and on an axis of lanes one of its call stacks; NONE if it has none. A lane that is
   * opened has an entry for each depth.
   */
  public record Entry(int rank, int lane, int depth) {}

  /** By lane, how deep its calls nest. */
  private record Depths(IntIntHashMap byLane) {}

  private static final int DEEPEST = 24;
  private static final int MOST_OPENED_ROWS = 400;

  public static final int OUTSIDE = -1;

  private static final Pattern POSITIONS = Pattern.compile("(\\d{1,9})-(\\d{1,9})");

  private final List<Entry> entries;
  private final int offset;
  private final int groupSize;
  private final int[] byRank;
  private final int[] byLane;

  /**
   * @param opening gives the entries that one becomes, if they are not grouped
   */
  private Axis(
      List<Entry> all,
      Catalog catalog,
      Query query,
      String spanOption,
      Function<Entry, Stream<Entry>> opening) {
    String span = query.options().getOrDefault(spanOption, "0-999999999");
    Matcher bounds = POSITIONS.matcher(span);
    if (!bounds.matches()
        || Integer.parseInt(bounds.group(1)) > Integer.parseInt(bounds.group(2))) {
      throw new BadInputException(
          spanOption + ": '" + span + "' is not a first and a last position, as in 16-31");
    }
    offset = Math.min(all.size(), Integer.parseInt(bounds.group(1)));
    List<Entry> within =
        all.subList(offset, Math.min(all.size(), Integer.parseInt(bounds.group(2)) + 1));
    int most = (int) query.number("groups", 64, 1, 100);
    groupSize = Math.max(1, (within.size() + most - 1) / most);
    entries =
        groupSize > 1 ? within : within.stream().flatMap(opening).limit(MOST_OPENED_ROWS).toList();
    byRank = new int[catalog.containers().size()];
    byLane = new int[catalog.lanes().size()];
    Arrays.fill(byRank, OUTSIDE);
    Arrays.fill(byLane, OUTSIDE);
    // Backwards, so that a rank is found at its first lane.
    for (int at = entries.size() - 1; at >= 0; at--) {
      Entry entry = entries.get(at);
      byRank[entry.rank()] = at / groupSize;
      if (entry.lane() != NONE) {
        byLane[entry.lane()] = at / groupSize;
      }
    }
  }

  public static Axis ofRanks(Catalog catalog, Query query, String spanOption) {
    List<Entry> all = ranks(catalog).stream().map(rank -> new Entry(rank, NONE, NONE)).toList();
    return new Axis(all, catalog, query, spanOption, Stream::of);
  }

  /**
   * Lanes without calls are left out. A rank that has no other keeps one row, if the run has
   * messages to draw.
   */
  public static Axis ofLanes(RunView run, Query query) {
    Catalog catalog = run.catalog();
    Map<Integer, Set<Integer>> lanes = new HashMap<>();
    run.unmerged(
        Profile.MEASURE,
        Query.ALL,
        (rows, row) ->
            lanes
                .computeIfAbsent(rows.id(row, Profile.RANK), rank -> new TreeSet<>())
                .add(rows.id(row, Profile.LANE)));
    Set<Integer> without = run.total(RunState::getMessages) > 0 ? Set.of(NONE) : Set.of();
    List<Entry> all = new ArrayList<>();
    for (int rank : ranks(catalog)) {
      if (!query.options().containsKey("only") || names(query, "only", catalog.name(rank))) {
        lanes.getOrDefault(rank, without).forEach(lane -> all.add(new Entry(rank, lane, NONE)));
      }
    }
    return new Axis(
        all,
        catalog,
        query,
        "span",
        entry ->
            entry.lane == NONE || !names(query, "open", catalog.name(entry.rank))
                ? Stream.of(entry)
                : IntStream.rangeClosed(
                        0,
                        Math.min(
                            DEEPEST, run.once(Depths.class, Axis::depths).byLane.get(entry.lane)))
                    .mapToObj(depth -> new Entry(entry.rank, entry.lane, depth)));
  }

  /** A name can hold a comma itself. */
  private static boolean names(Query query, String option, @Nullable String rank) {
    return ("," + query.options().getOrDefault(option, "") + ",").contains("," + rank + ",");
  }

  private static Depths depths(RunView run) {
    IntIntHashMap deepest = new IntIntHashMap();
    run.forEach(
        Fact.CALLS,
        Query.ALL,
        CallRow::new,
        call -> {
          if (call.depth() > 0 && call.depth() > deepest.get(call.lane())) {
            deepest.put(call.lane(), call.depth());
          }
        });
    return new Depths(deepest);
  }

  public int groups() {
    return (entries.size() + groupSize - 1) / groupSize;
  }

  public List<Entry> members(int group) {
    return entries.subList(group * groupSize, Math.min(entries.size(), (group + 1) * groupSize));
  }

  /** Where a group begins on the whole axis. */
  public int position(int group) {
    return offset + group * groupSize;
  }

  /** OUTSIDE too for a rank that a running run has gained since the axis was made. */
  public int ofRank(long rank) {
    return rank >= 0 && rank < byRank.length ? byRank[(int) rank] : OUTSIDE;
  }

  /** A rank's group as a column's value. */
  public long shown(long rank) {
    return ofRank(rank) == OUTSIDE ? UNKNOWN : ofRank(rank);
  }

  /** The row of a call: that of its depth if its lane is opened. */
  int of(CallRow call) {
    int row = ofLane(call.lane());
    if (row == OUTSIDE || !isOpened(row)) {
      return row;
    }
    return row + call.depth() < entries.size()
            && entries.get(row + call.depth()).lane() == call.lane()
        ? row + call.depth()
        : OUTSIDE;
  }

  public boolean isOpened(int row) {
    return groupSize == 1 && entries.get(row).depth() != NONE;
  }

  private int ofLane(long lane) {
    return lane >= 0 && lane < byLane.length ? byLane[(int) lane] : OUTSIDE;
  }

  /** By MPI rank, then those that have none in the trace's order. */
  private static List<Integer> ranks(Catalog catalog) {
    return IntStream.of(catalog.ranks())
        .boxed()
        .sorted(
            Comparator.comparing(
                rank -> catalog.trait(rank, TraitKind.RANK).orElse(NONE), Long::compareUnsigned))
        .toList();
  }
}
