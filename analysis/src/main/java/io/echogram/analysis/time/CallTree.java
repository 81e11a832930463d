package io.echogram.analysis.time;

import com.carrotsearch.hppc.IntHashSet;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.time.NestedCalls;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.measure.time.WaitPlaces;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Callers;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Each rank's calls by their path, with the waits in them. */
public final class CallTree {
  /**
   * Times are nanoseconds, or UNKNOWN with a note that says why.
   *
   * @param functions the call with its callers, outermost first
   * @param calls UNKNOWN if it was sampled
   * @param waiting in this call itself, and not in those within it
   */
  public record Node(
      int rank,
      List<String> functions,
      @Nullable String source,
      long calls,
      long inclusive,
      long exclusive,
      long waiting,
      SampleCounts.Count samples,
      @Nullable String note) {
    /** Why a figure is missing or rough; null if none is. */
    public @Nullable String doubt() {
      return note != null || calls != Values.UNKNOWN ? note : samples.doubt(inclusive);
    }

    /** With the figures of another node added. */
    public Node plus(Node more) {
      return new Node(
          rank,
          functions,
          source,
          Values.sum(calls, more.calls),
          inclusive + more.inclusive,
          Values.sum(exclusive, more.exclusive),
          Values.sum(waiting, more.waiting),
          samples.plus(more.samples),
          note == null ? more.note : note);
    }
  }

  /**
   * @param key orders paths by their functions
   * @param within the callers of the calls that it makes
   */
  private record Path(List<String> functions, String key, long within) {}

  private record Key(String path, String source) {
    static final Comparator<Key> ORDER = Comparator.comparing(Key::path).thenComparing(Key::source);
  }

  private static final String OLD =
      "Release 0.1.0 recorded this run, and kept no callers. Ingest the trace again for them.";

  private static final int RANK = 0;
  private static final int SITE = 1;
  private static final int CALLERS = 2;
  private static final int CALLS = 3;
  private static final int TIME = 4;
  private static final int WAITING = 5;

  private final RunView run;
  private final SampleCounts samples;
  private final Cells nodes = new Cells(3, List.of(Cells.Fold.SUM, Cells.Fold.SUM, Cells.Fold.SUM));

  /** By rank and callers, the time of the calls that have them. */
  private final Cells inner = new Cells(2, List.of(Cells.Fold.SUM));

  /** Most ranks have the same paths, so each is put into words once. Those are in its order. */
  private final Cells pathNumbers = new Cells(2, List.of());

  private final List<Path> paths = new ArrayList<>();
  private final IntHashSet withoutCallers = new IntHashSet();
  private final IntHashSet withoutPlaces = new IntHashSet();

  private CallTree(RunView run, Query query) {
    this.run = run;
    samples = SampleCounts.of(run, query);
    run.unmerged(
        Profile.MEASURE,
        query,
        (rows, row) ->
            add(
                rows.id(row, Profile.RANK),
                rows.id(row, Profile.SITE),
                Callers.TOP,
                rows.get(row, Profile.CALLS),
                rows.get(row, Profile.INCLUSIVE)));
    run.unmerged(NestedCalls.MEASURE, query, this::addNested);
    run.unmerged(WaitPlaces.MEASURE, query, this::addWaits);
  }

  /**
   * Shows the nodes of the query's range and rank, by rank and then path, or added up over the
   * ranks.
   */
  public static void forEach(RunView run, Query query, boolean together, Consumer<Node> visitor) {
    CallTree tree = new CallTree(run, query);
    Map<Integer, Long> outside = outside(run, query);
    int[] order = tree.nodes.rows().order(RANK);
    Map<Key, Node> all = new HashMap<>();
    int at = 0;
    for (Activity.Rank rank : Activity.of(run).ranks()) {
      int shownAs = together ? Values.NONE : rank.id;
      for (; at < order.length && tree.nodes.get(order[at], RANK) <= rank.id; at++) {
        if (tree.nodes.get(order[at], CALLS) > 0 && tree.nodes.get(order[at], RANK) == rank.id) {
          Path path = tree.path(order[at]);
          Node node = tree.node(order[at], path, shownAs);
          all.merge(new Key(path.key, String.valueOf(node.source)), node, Node::plus);
        }
      }
      Long time = outside.get(rank.id);
      if (time != null) {
        SampleCounts.Count count = tree.samples.in(rank.id, Values.NONE, Callers.TOP);
        all.merge(
            new Key(Callers.COMPUTING, "null"),
            new Node(shownAs, List.of(Callers.COMPUTING), null, 0, time, time, 0, count, null),
            Node::plus);
      }
      if (!together) {
        showInOrder(all, visitor);
        all = new HashMap<>();
      }
    }
    showInOrder(all, visitor);
  }

  private static void showInOrder(Map<Key, Node> nodes, Consumer<Node> visitor) {
    nodes.entrySet().stream()
        .sorted(Map.Entry.comparingByKey(Key.ORDER))
        .forEach(each -> visitor.accept(each.getValue()));
  }

  /** For each of the query's ranks that has any, its time outside all calls on its main lane. */
  public static Map<Integer, Long> outside(RunView run, Query query) {
    Activity activity = Activity.of(run);
    Scope scope = run.scope(query);
    Map<Integer, Long> times = new TreeMap<>();
    for (Activity.Rank rank : activity.ranks()) {
      if (query.keepsRank(rank.id)) {
        times.put(
            rank.id,
            scope.overlap(
                rank.born,
                rank.openSite != Values.NONE
                    ? rank.until
                    : Math.min(rank.until, Math.max(rank.lastSeen, run.reached()))));
      }
    }
    run.unmerged(
        Profile.MEASURE,
        query,
        (rows, row) -> {
          Activity.Rank rank = activity.rank(rows.get(row, Profile.RANK));
          if (rank != null && rank.lane == rows.get(row, Profile.LANE)) {
            times.computeIfPresent(rank.id, (id, time) -> time - rows.get(row, Profile.EXCLUSIVE));
          }
        });
    times.values().removeIf(time -> time <= 0);
    return times;
  }

  private void addNested(Rows rows, int row) {
    int rank = rows.id(row, NestedCalls.RANK);
    int site = rows.id(row, NestedCalls.SITE);
    long callers = rows.get(row, NestedCalls.CALLERS);
    add(rank, site, callers, rows.get(row, NestedCalls.CALLS), rows.get(row, NestedCalls.TIME));
    add(
        rank,
        site,
        Callers.TOP,
        -rows.get(row, NestedCalls.CALLS),
        -rows.get(row, NestedCalls.UNREPEATED));
    inner.add(inner.at(rank, callers), 2, rows.get(row, NestedCalls.TIME));
    if (callers == Values.UNKNOWN) {
      withoutCallers.add(rank);
    }
  }

  private void addWaits(Rows rows, int row) {
    int rank = rows.id(row, WaitPlaces.RANK);
    if (rows.get(row, WaitPlaces.CALLERS) == Values.UNKNOWN) {
      withoutPlaces.add(rank);
    } else {
      nodes.add(
          nodes.at(rank, rows.get(row, WaitPlaces.SITE), rows.get(row, WaitPlaces.CALLERS)),
          WAITING,
          rows.get(row, WaitPlaces.TIME));
    }
  }

  private void add(int rank, int site, long callers, long calls, long time) {
    int node = nodes.at(rank, site, callers);
    nodes.add(node, CALLS, calls);
    nodes.add(node, TIME, time);
  }

  private Path path(int cell) {
    int site = (int) nodes.get(cell, SITE);
    long callers = nodes.get(cell, CALLERS);
    int number = pathNumbers.at(site, callers);
    if (number == paths.size()) {
      CallPaths known = CallPaths.of(run);
      List<String> functions = known.functions(site, callers);
      paths.add(new Path(functions, String.join("\1", functions), known.within(site, callers)));
    }
    return paths.get(number);
  }

  private Node node(int cell, Path path, int shownAs) {
    int rank = (int) nodes.get(cell, RANK);
    int site = (int) nodes.get(cell, SITE);
    long callers = nodes.get(cell, CALLERS);
    int within = inner.find(rank, path.within, 0, 0);
    long time = nodes.get(cell, TIME);
    MpiCall.Kind kind = run.catalog().call(site).kind();
    Activity.Rank caller = Activity.of(run).rank(rank);
    String doubt = null;
    if (kind.blocks() || kind.isPoll() || kind == MpiCall.Kind.PROBE) {
      UnknownWaits unknownWaits = UnknownWaits.of(run);
      doubt =
          withoutPlaces.contains(rank)
              ? OLD
              : kind == MpiCall.Kind.COLLECTIVE
                  ? unknownWaits.why(rank, UnknownWaits.Family.COLLECTIVES)
                  : kind.isWait() || kind.isTest() || kind == MpiCall.Kind.REPLAYED
                      ? unknownWaits.why(rank)
                      : unknownWaits.why(rank, UnknownWaits.Family.MESSAGES);
    } else if (site != Values.NONE && caller != null && !caller.usesMpi) {
      // Any of its functions may be the one that waits.
      doubt = UnknownWaits.of(run).why(rank);
    }
    boolean old = withoutCallers.contains(rank);
    return new Node(
        shownAs,
        path.functions,
        samples.line(Values.NONE, site),
        !run.catalog().isSampled(site)
            ? nodes.get(cell, CALLS)
            : Callers.COMPUTING.equals(run.catalog().function(site)) ? 0 : Values.UNKNOWN,
        time,
        old ? Values.UNKNOWN : Math.max(0, time - (within < 0 ? 0 : inner.get(within, 2))),
        doubt == null ? nodes.get(cell, WAITING) : Values.UNKNOWN,
        samples.in(rank, site, callers),
        old ? OLD : doubt);
  }
}
