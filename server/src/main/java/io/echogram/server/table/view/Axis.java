package io.echogram.server.table.view;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.server.table.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The ranks or the lanes along one side of a picture, neighbours joined into equal groups. */
final class Axis {
  /** A rank, and on an axis of lanes one of its call stacks; NONE if it has none. */
  record Entry(int rank, int lane) {}

  static final Parameter GROUPS =
      new Parameter("groups", "The most groups along an axis: 64 unless given, at most 100.");
  static final Parameter SPAN =
      new Parameter("span", "Only these positions along the axis, counted from 0, as in 16-31.");

  static final int OUTSIDE = -1;

  private static final Pattern POSITIONS = Pattern.compile("(\\d{1,9})-(\\d{1,9})");

  private final List<Entry> entries;
  private final int offset;
  private final int groupSize;
  private final int[] byRank;
  private final int[] byLane;

  private Axis(List<Entry> all, Catalog catalog, Query query, String spanOption) {
    String span = query.options().getOrDefault(spanOption, "0-999999999");
    Matcher bounds = POSITIONS.matcher(span);
    if (!bounds.matches()
        || Integer.parseInt(bounds.group(1)) > Integer.parseInt(bounds.group(2))) {
      throw new BadInputException(
          spanOption + ": '" + span + "' is not a first and a last position, as in 16-31");
    }
    offset = Math.min(all.size(), Integer.parseInt(bounds.group(1)));
    entries = all.subList(offset, Math.min(all.size(), Integer.parseInt(bounds.group(2)) + 1));
    int most = (int) query.number(GROUPS.name(), 64, 1, 100);
    groupSize = Math.max(1, (entries.size() + most - 1) / most);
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

  static Axis ofRanks(Catalog catalog, Query query, String spanOption) {
    List<Entry> all = ranks(catalog).stream().map(rank -> new Entry(rank, NONE)).toList();
    return new Axis(all, catalog, query, spanOption);
  }

  static Axis ofLanes(Catalog catalog, Query query) {
    Map<Integer, List<Integer>> lanes =
        IntStream.range(0, catalog.lanes().size())
            .boxed()
            .collect(Collectors.groupingBy(lane -> catalog.lanes().get(lane).getContainer()));
    List<Entry> all = new ArrayList<>();
    for (int rank : ranks(catalog)) {
      lanes.getOrDefault(rank, List.of(NONE)).forEach(lane -> all.add(new Entry(rank, lane)));
    }
    return new Axis(all, catalog, query, SPAN.name());
  }

  int groups() {
    return (entries.size() + groupSize - 1) / groupSize;
  }

  List<Entry> members(int group) {
    return entries.subList(group * groupSize, Math.min(entries.size(), (group + 1) * groupSize));
  }

  /** Where a group begins on the whole axis. */
  int position(int group) {
    return offset + group * groupSize;
  }

  /** OUTSIDE too for a rank that a running run has gained since the axis was made. */
  int ofRank(long rank) {
    return rank >= 0 && rank < byRank.length ? byRank[(int) rank] : OUTSIDE;
  }

  /** A rank's group as a column's value. */
  long shown(long rank) {
    return ofRank(rank) == OUTSIDE ? UNKNOWN : ofRank(rank);
  }

  int ofLane(long lane) {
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
