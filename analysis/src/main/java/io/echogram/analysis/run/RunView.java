package io.echogram.analysis.run;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.schemas.Partitioning;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.RowOrder;
import io.echogram.schemas.rows.RowView;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * One run across all partitions, for one request; threads may share a finished one. Tables are
 * written against this.
 *
 * <p>A running run moves on while it is read. Its catalog grows to cover every row that is handed
 * out, so size nothing by the catalog before reading. Once its deletion begins, every read throws
 * {@link NoSuchRunException}.
 */
public final class RunView {
  public record Part(int number, RunShard stored, RunState state) {
    /** Its present state, which a run that has been deleted does not have. */
    public RunState requirePresent() {
      return stored.state().orElseThrow(() -> new NoSuchRunException(state.getRun()));
    }
  }

  /** A run with more is large: no live question goes through more of its latest events. */
  private static final int RECENT_EVENTS = 200_000;

  /** The sources may be one part in so many of a large run apart, and still count as level. */
  private static final int LEVEL_PARTS = 50;

  private final List<Part> parts;
  private final RunState lead;
  private final RunNaming naming;
  private final long backlogMs;
  private final Map<Object, CachedResult> cache;
  private final SharedResults shared;

  /**
   * @param parts one for each partition
   * @param backlogMs how long the latest batches of any run had to wait for the processor
   */
  public RunView(List<Part> parts, RunNaming naming, long backlogMs, SharedResults shared) {
    this.shared = shared;
    this.parts = parts;
    this.naming = naming;
    this.backlogMs = backlogMs;
    lead = SourceStates.furthest(lead(parts).state(), parts.stream().map(Part::state).toList());
    cache = isRunning() ? new ConcurrentHashMap<>() : naming.cache;
  }

  /** The partition that is furthest on. One that has failed lacks names that the others use. */
  public static Part lead(List<Part> parts) {
    return Collections.max(
        parts,
        Comparator.comparingInt(
                (Part part) ->
                    part.state().getFailure() == null
                        ? Integer.MAX_VALUE
                        : part.state().getDefinitionPages())
            .thenComparingLong(part -> part.state().getPosition())
            .thenComparing(part -> part.state().getPhase())
            .thenComparingLong(part -> part.state().getEvents()));
  }

  public String name() {
    return lead.getRun();
  }

  /** Throws if the run has been deleted, as every read of its rows does. */
  public void requirePresent() {
    parts.forEach(Part::requirePresent);
  }

  public Catalog catalog() {
    return naming.catalog();
  }

  /**
   * Works out what several tables share only once. The result outlives this view, so must not read
   * from it later.
   */
  public <T> T once(Class<T> type, Function<RunView, T> work) {
    return once(type, type, work);
  }

  <T> T once(Object key, Class<T> type, Function<RunView, T> work) {
    return type.cast(
        cache.computeIfAbsent(key, unknown -> new CachedResult()).get(() -> work.apply(this)));
  }

  /**
   * Works something out of a running run once for all who ask at about the same time. The result
   * reaches other views, so it must hold no ids. That of a large run can be a second old.
   */
  public <T> T shared(Object key, Class<T> type, Supplier<T> work) {
    Object version = isLarge() ? lead.getPhase() : parts.stream().map(Part::state).toList();
    return isRunning() ? type.cast(shared.get(key, version, work::get)) : work.get();
  }

  /** What all views of a running run have in common, such as sums that grow with it. */
  public <T> T lasting(Class<T> type, Supplier<T> first) {
    return shared.lasting(type, first);
  }

  /** The state of the partition that is furthest on, with the furthest of each source. */
  public RunState state() {
    return lead;
  }

  /** A counter of the state, added up over the partitions. */
  public long total(ToLongFunction<RunState> counter) {
    return parts.stream().map(Part::state).mapToLong(counter).sum();
  }

  /** How many sends and receives have no partner. */
  public long unmatched() {
    return total(state -> state.getPendingSends() + state.getPendingReceives());
  }

  /** True until every partition has every event and has published its windows. */
  public boolean isRunning() {
    return parts.stream().anyMatch(part -> part.state().getPhase() != Phase.DONE);
  }

  /** Whether the partitions finished with the same trace. Only two racing ingests prevent that. */
  boolean isConsistent() {
    return isRunning()
        || lead.getAbandoned()
        || parts.stream().allMatch(part -> part.state().getDigest() == lead.getDigest());
  }

  public long start() {
    return lead.getStartNs();
  }

  /** The wall time at which its first batch was processed. */
  public long created() {
    return parts.stream().mapToLong(part -> part.state().getStartedMs()).min().orElseThrow();
  }

  /** The time of the latest event. */
  public long end() {
    return lead.getWatermarkNs();
  }

  /** The time up to which every source and every partition has come; at most {@link #end}. */
  public long reached() {
    long least =
        parts.stream().mapToLong(part -> SourceStates.reached(part.state())).min().orElseThrow();
    return Math.max(start(), Math.min(least, end()));
  }

  /**
   * A query cut to what all ranks have been read up to. Whatever compares ranks must use it, or
   * those that have yet to be read would seem to compute.
   */
  public Query settled(Query query) {
    if (reached() == end()) {
      return query;
    }
    // A bound within a window would send every query to the facts.
    long width = Scope.roundWidth(end() - start());
    long to = Math.max(query.from(), Math.min(query.to(), Math.floorDiv(reached(), width) * width));
    return query.within(query.from(), to);
  }

  /**
   * As {@link #settled}, for a measure without windows. Its stored cells cannot be cut, so they are
   * taken whole where little of a large run is unsettled, or the facts are gone.
   */
  public Query settledTotals(Query query) {
    boolean level = isLarge() && end() - reached() <= (end() - start()) / LEVEL_PARTS;
    return level || hasDropped() ? query : settled(query);
  }

  /** The time from which on the run has all its {@link Horizon#DETAIL}. */
  public long detailFrom() {
    return parts.stream()
        .mapToLong(part -> part.stored().horizon().detailFrom())
        .max()
        .orElseThrow();
  }

  public boolean hasDropped() {
    return detailFrom() > Scope.EARLIEST;
  }

  /** A query cut to the part of the run whose detail is kept. */
  public Query kept(Query query) {
    long from = Math.max(query.from(), detailFrom());
    return query.within(from, Math.max(query.to(), from + 1));
  }

  /**
   * The latest part of a large run, or all of a small one. Reading it costs the same at any length.
   */
  public Query recent() {
    long length = (long) ((end() - start()) * ((double) RECENT_EVENTS / lead.getEvents()));
    return kept(isLarge() ? Query.between(reached() - length, Scope.LATEST) : Query.ALL);
  }

  private boolean isLarge() {
    return lead.getEvents() > RECENT_EVENTS;
  }

  long settledUntil() {
    return parts.get(0).stored().horizon().settledUntil();
  }

  /** Puts rows under the ids of the first partition, in place. */
  Rows forFirstPartition(Fact fact, Rows rows) {
    refresh(parts.get(0));
    return naming.renumberFor(parts.get(0), fact.ids(), rows);
  }

  long backlogMs() {
    return backlogMs;
  }

  /** The range of a query, at its width or else the run's own. */
  public Scope scope(Query query) {
    long own = Latencies.BY_WINDOW.storedWidth(lead.getWindowNs(), end() - start());
    return new Scope(query.from(), query.to(), query.window() > 0 ? query.window() : own);
  }

  /** The length of the part of the run that a query covers. */
  public long duration(Query query) {
    return scope(query).overlap(start(), end());
  }

  /** A measure's cells for a query, narrowed by its ranks where the measure has keys for them. */
  public Cells cells(Measure measure, Query query) {
    return new MeasureQuery(this, measure, query, Slice.Filter.ALL)
        .slice(Slice.Cursor.START, Slice.WHOLE)
        .cells();
  }

  /**
   * As {@link #cells}, for measures that can outgrow the heap. The slices follow one another in the
   * order of the first two keys, and cells that agree in both are in the same slice.
   */
  public void slices(Measure measure, Query query, Slice.Filter filter, Consumer<Cells> visitor) {
    MeasureQuery cells = new MeasureQuery(this, measure, query, filter);
    for (Slice.Cursor from = Slice.Cursor.START; from != null; ) {
      Slice slice = cells.slice(from, Slice.USUAL);
      visitor.accept(slice.cells());
      from = slice.rest().orElse(null);
    }
  }

  /**
   * Shows a measure's cells as they are stored, where one key can come many times. For those who
   * only add up, this spares merging a million cells one by one.
   */
  public void unmerged(Measure measure, Query query, ObjIntConsumer<Rows> visitor) {
    Slice.Filter keepsNothing =
        (rows, row) -> {
          visitor.accept(rows, row);
          return false;
        };
    new MeasureQuery(this, measure, query, keepsNothing).slice(Slice.Cursor.START, Slice.WHOLE);
  }

  /** The pages of a fact, by their first time. Provisional rows are not among them. */
  public List<Page> pages(Fact fact) {
    return pages(fact, Query.ALL);
  }

  /**
   * Those that touch the query's range.
   *
   * @throws DetailDroppedException if the range begins before the detail that is kept
   */
  public List<Page> pages(Fact fact, Query query) {
    List<Page> pages = new ArrayList<>();
    if (fact == Fact.WAITS) {
      RivalWaits.Beside both = RivalWaits.beside(this, () -> storedPages(fact, query));
      pages.addAll(both.stored());
      pages.addAll(both.rivals());
      pages.sort(Comparator.comparingLong(Page::first));
    } else {
      pages.addAll(storedPages(fact, query));
    }
    pages.removeIf(page -> !page.overlaps(query.from(), query.to()));
    return pages;
  }

  /** Shows the rows of a fact that are not final: see {@link RunShard#provisional}. */
  public void provisional(Fact fact, Consumer<Rows> visitor) {

    for (Part part : parts) {
      part.stored()
          .provisional(
              fact,
              part.state(),
              rows -> {
                refresh(part);
                visitor.accept(naming.renumber(part, fact.ids(), rows));
              });
    }
  }

  /**
   * Shows, in no order, every row of a fact that touches the query's range, among others that the
   * visitor must pass over. It must copy what it keeps.
   */
  public void scan(Fact fact, Query query, Consumer<Rows> visitor) {
    for (Page page : pages(fact, query)) {
      page.forEachBlock(visitor);
    }
    provisional(fact, visitor);
  }

  /** As {@link #scan}, a row at a time. */
  public <V extends RowView<V>> void forEach(
      Fact fact, Query query, Function<Rows, V> view, Consumer<V> visitor) {
    scan(fact, query, rows -> view.apply(rows).forEach(0, rows.size(), visitor));
  }

  /**
   * Shows the chosen rows of a fact in order, in bounded memory.
   *
   * @param order must go first by the fact's start or end
   */
  public <V extends RowView<V>> void ordered(
      Fact fact, Query query, Predicate<V> filter, RowOrder<V> order, Consumer<V> visitor) {
    List<Page> pages = pages(fact, query);
    PageSorter<V> sweep = new PageSorter<>(fact.width(), filter, order, visitor);
    provisional(fact, sweep::add);
    sweep.run(pages);
  }

  /** Messages lie with their receiver, or else with the keyed ends. */
  List<Part> partsFor(Fact fact, Query query) {
    boolean renumbered = lead.getExpectedSources() == 1 && catalog().isUnordered();
    if (query.receiver() < 0 || renumbered || (fact != Fact.MESSAGES && fact != Fact.UNMATCHED)) {
      return parts;
    }
    int id =
        lead.getExpectedSources() > 1
            ? Partitioning.sharedId(String.valueOf(catalog().name(query.receiver())))
            : query.receiver();
    Partitioning where = new Partitioning(name(), parts.size());
    return parts.stream()
        .filter(part -> part.number() == where.of(id) || part.state().getHasKeyedEnds())
        .toList();
  }

  List<Page> storedPages(Fact fact, Query query) {
    List<Page> pages =
        pages(partsFor(fact, query), fact.ids(), stored -> stored.pages(fact, query.from()));
    // Looked up afterwards, since detail may be dropped meanwhile.
    long detailFrom = Horizon.DETAIL.contains(fact) ? detailFrom() : Scope.EARLIEST;
    if (query.from() < detailFrom && query.to() > query.from()) {
      throw new DetailDroppedException(detailFrom);
    }
    return pages;
  }

  List<Page> pages(List<Part> from, IdColumns ids, Function<RunShard, List<Page>> shelf) {
    List<Page> pages = new ArrayList<>();
    for (Part part : from) {
      for (Page page : shelf.apply(part.stored())) {
        pages.add(
            new Page(
                page.first(),
                page.last(),
                page.width(),
                () -> {
                  Checkpoints.pass();
                  return page.packed().get().map(rows -> naming.renumber(part, ids, rows));
                }));
      }
      refresh(part);
    }
    pages.sort(Comparator.comparingLong(Page::first));
    return pages;
  }

  private void refresh(Part part) {
    if (part.state().getPhase() == Phase.RUNNING) {
      naming.extend(part, part.requirePresent());
    }
  }
}
