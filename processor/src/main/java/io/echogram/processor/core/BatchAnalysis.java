package io.echogram.processor.core;

import static io.echogram.schemas.Values.NONE;
import static java.util.Objects.requireNonNull;

import io.echogram.analysis.Measures;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.match.Collectives;
import io.echogram.analysis.match.FoundWaits;
import io.echogram.analysis.match.LooseIds;
import io.echogram.analysis.match.Matcher;
import io.echogram.analysis.match.Overflow;
import io.echogram.analysis.match.Waits;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.RollUp;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.PartitionNames;
import io.echogram.analysis.run.SourceStates;
import io.echogram.processor.store.Carried;
import io.echogram.processor.store.RunWriter;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.Section;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.CompletionRow;
import io.echogram.schemas.rows.EndRow;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Packing;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;

/** What is done with the rows of one batch: match, measure, store. */
final class BatchAnalysis {
  /** Each source numbers its calls and sends from 1. */
  private static final int SOURCE_SHIFT = 48;

  /** How many ranks are expected to share what may be carried of collective calls. */
  private static final int RANKS_AHEAD = 256;

  private static final int SOURCES_CARRY_LESS = 32;

  private final RunState state;
  private final RunWriter writer;
  private final Catalog catalog;
  private final Map<Layout, Rows> sections = new EnumMap<>(Layout.class);
  private final Map<Fact, Rows> facts = new EnumMap<>(Fact.class);

  /** Facts that are stored already, and are due to be measured. */
  private final Map<Fact, Rows> deferred = new EnumMap<>(Fact.class);

  private final IdentityHashMap<Rows, byte[]> asReceived = new IdentityHashMap<>();
  private final BufferPool buffers = BufferPool.take();
  private final boolean last;
  private final int source;
  private final FoundWaits found = new FoundWaits();

  /**
   * @param source the place of the batch's source in the state, or NONE if it has none
   */
  BatchAnalysis(
      EventBatch batch, int source, RunState state, RunWriter writer, PartitionNames names) {
    this.state = state;
    this.writer = writer;
    this.source = source;
    catalog = names.catalog();
    last = state.getPhase() != Phase.RUNNING;
    for (Section section : batch.getSections()) {
      Layout layout = Layout.values()[section.getLayout()];
      byte[] packed = Utils.toArray(section.getRows());
      Rows sent = Packing.unpack(packed, buffers.section(layout));
      if (sent.width() < layout.firstWidth() || sent.width() > layout.width()) {
        throw new IllegalArgumentException("its " + layout + " have " + sent.width() + " columns");
      }
      Rows rows = layout.widen(sent);
      sections.put(layout, rows);
      if (!layout.ids().renumber(rows, names.ids(source))) {
        asReceived.put(rows, packed);
      }
    }
  }

  /**
   * Gives the messages that the batch completes, which last until this thread's next batch.
   *
   * @param mostWaiting how many waiting ends are carried from batch to batch
   */
  Rows run(int mostWaiting) {
    keepOpen(Layout.OPEN_CALLS, Carried.OPEN_CALLS, Layout.CALLS, Fact.CALLS);
    keepOpen(Layout.OPEN_READINGS, Carried.OPEN_READINGS, Layout.READINGS, Fact.READINGS);
    if (source != NONE) {
      writer.carry(Carried.OPEN_AWAITS, source, section(Layout.OPEN_AWAITS));
    }
    // Sources are always some batches apart, so what waits for another source would be carried many
    // times.
    Rows messages =
        match(
            state.getExpectedSources() > 1
                ? Math.max(1, mostWaiting / SOURCES_CARRY_LESS)
                : mostWaiting);
    joinCollectives(mostWaiting);
    facts.put(Fact.WAITS, found.certain());
    facts.put(Fact.RIVAL_WAITS, found.rivals());
    facts.put(Fact.CALLS, section(Layout.CALLS));
    facts.put(Fact.COLLECTIVES, section(Layout.COLLECTIVES));
    facts.put(Fact.TRANSFERS, section(Layout.TRANSFERS));
    facts.put(Fact.READINGS, section(Layout.READINGS));
    facts.put(Fact.SAMPLES, section(Layout.SAMPLES));
    facts.put(Fact.MARKS, section(Layout.MARKS));
    facts.put(Fact.ACCESSES, section(Layout.ACCESSES));
    facts.put(Fact.ROUTES, section(Layout.ROUTES));
    facts.put(Fact.FAULTS, section(Layout.FAULTS));
    facts.put(Fact.WINDOWS, section(Layout.WINDOWS));
    facts.put(Fact.ARGUMENTS, section(Layout.ARGUMENTS));
    facts.put(Fact.STEPS, section(Layout.STEPS));
    facts.put(Fact.PAUSES, section(Layout.PAUSES));
    facts.put(Fact.SLOWDOWNS, section(Layout.SLOWDOWNS));
    facts.put(Fact.GROWTHS, section(Layout.GROWTHS));
    facts.put(Fact.COMPLETIONS, completedSends());
    facts.values().removeIf(Rows::isEmpty);
    List<Measure> measures = writer.keep(Measures.ALL.stream().filter(this::applies).toList());
    deferFew();
    storeAndMeasure(measures);
    buffers.giveBack(last);
    return messages;
  }

  /** Keeps a source's snapshot. At the run's end, those of all sources become facts. */
  private void keepOpen(Layout snapshot, Carried kept, Layout closed, Fact fact) {
    if (source != NONE) {
      writer.carry(kept, source, section(snapshot));
    }
    for (int each = 0; last && each < state.getSources().size(); each++) {
      Rows open = writer.carried(kept, each, snapshot.ids(), snapshot.width());
      for (int row = 0; state.getSources().get(each).getEnded() && row < open.size(); row++) {
        open.set(
            row,
            fact.endColumn(),
            Math.max(open.get(row, fact.endColumn()), state.getWatermarkNs()));
      }
      if (!open.isEmpty()) {
        asReceived.remove(section(closed));
        section(closed).addAll(open);
        writer.carry(kept, each, new Rows(open.width(), 0));
      }
    }
  }

  private Rows match(int mostWaiting) {
    Rows ends = numberedApart(Layout.ENDS, Layout.End.CALL);
    long seen = state.getEndsSeen();
    state.setEndsSeen(seen + ends.size());
    Waits waits =
        new Waits(
            writer.carried(Carried.RECEIVING_CALLS, Waits.OPEN_IDS, Waits.OPEN_WIDTH),
            buffers.openCalls(),
            writer.parking(),
            catalog::compare,
            found);
    Rows waiting = writer.carried(Carried.WAITING_ENDS, EndRow.IDS, Layout.End.WIDTH);
    Overflow overflow = writer.overflow();
    boolean mayHaveLooseIds = last && catalog.isUnordered();
    Matcher.Result result =
        Matcher.match(
            ends,
            seen,
            waiting,
            mayHaveLooseIds ? Integer.MAX_VALUE : mostWaiting,
            overflow,
            waits,
            buffers.messages());
    long sends = state.getPendingSends() + result.sends();
    long receives = state.getPendingReceives() + result.receives();
    waiting = result.waiting();
    if (mayHaveLooseIds && Math.min(sends, receives) > result.messages().size()) {
      waiting = LooseIds.pair(waiting, overflow, waits, result.messages());
    }
    overflow.flush();
    waits.completed(numberedApart(Layout.COMPLETIONS, Layout.Completion.NUMBER));
    writer.carry(Carried.WAITING_ENDS, waiting);
    writer.carry(Carried.RECEIVING_CALLS, waits.close(mostWaiting, last));

    int paired = result.messages().size();
    state.setMessages(state.getMessages() + paired);
    state.setPendingSends(sends - paired);
    state.setPendingReceives(receives - paired);
    state.setHasKeyedEnds(state.getHasKeyedEnds() || result.keyed());
    facts.put(Fact.MESSAGES, result.messages());
    facts.put(Fact.UNMATCHED, result.hopeless());
    return result.messages();
  }

  private Rows completedSends() {
    Rows all = section(Layout.COMPLETIONS);
    CompletionRow each = new CompletionRow(all);
    int[] kept =
        IntStream.range(0, all.size()).filter(row -> each.at(row).isOfSendInCall()).toArray();
    if (kept.length == all.size()) {
      return all;
    }
    Rows sends = new Rows(all.width(), kept.length);
    for (int row : kept) {
      sends.add(all, row);
    }
    return sends;
  }

  private Rows numberedApart(Layout layout, int column) {
    Rows rows = section(layout);
    if (source > 0) {
      asReceived.remove(rows);
    }
    for (int row = 0; source > 0 && row < rows.size(); row++) {
      long number = rows.get(row, column);
      rows.set(row, column, number + Long.signum(number) * ((long) source << SOURCE_SHIFT));
    }
    return rows;
  }

  private void joinCollectives(int mostWaiting) {
    Rows open =
        writer.carried(Carried.UNJOINED_COLLECTIVES, Collectives.OPEN_IDS, Collectives.OPEN_WIDTH);
    Collectives join =
        new Collectives(open, new CatalogMembership(catalog), writer.parking(), found);
    join.add(section(Layout.COLLECTIVES));
    int mostOfOneRank = Math.max(2, mostWaiting / RANKS_AHEAD);
    writer.carry(
        Carried.UNJOINED_COLLECTIVES, join.close(SourceStates.reached(state), mostOfOneRank, last));
    facts.put(Fact.MEETINGS, join.meetings());
  }

  private void deferFew() {
    for (Fact fact : Fact.values()) {
      if (last) {
        deferred.put(fact, writer.sealOpen(fact));
      } else if (facts.containsKey(fact) && RunWriter.areFew(facts.get(fact))) {
        deferred.put(fact, writer.defer(fact, requireNonNull(facts.remove(fact))));
      }
    }
    deferred.values().removeIf(Rows::isEmpty);
  }

  private void store(Fact fact, Rows rows) {
    byte[] packed = asReceived.get(rows);
    if (packed == null) {
      writer.append(fact, rows);
    } else {
      writer.append(fact, rows, packed);
    }
  }

  /** Before the first fact, a run may yet turn out to have the trait. */
  private boolean applies(Measure measure) {
    TraitKind needed = measure.neededTrait();
    return needed == null
        || catalog.count(needed) > 0
        || measure.facts().stream().noneMatch(facts::containsKey);
  }

  /**
   * Measuring only reads the facts, so a core that is idle can help. Helpers begin with the first
   * measure, and this thread with the last.
   */
  private void storeAndMeasure(List<Measure> measures) {
    List<RollUp> coarser = new ArrayList<>();
    Deque<Measure> lastFirst = new ArrayDeque<>();
    Map<Measure, ForkJoinTask<Cells>> tasks = new HashMap<>();
    for (Measure measure : measures) {
      if (measure instanceof RollUp rolled && tasks.containsKey(rolled.source())) {
        coarser.add(rolled);
      } else {
        Cells cells = buffers.cells(measure);
        tasks.put(measure, ForkJoinTask.adapt(() -> measure(measure, cells), cells).fork());
        lastFirst.push(measure);
      }
    }
    facts.forEach(this::store);
    for (Measure measure : lastFirst) {
      writer.append(measure, requireNonNull(tasks.get(measure)).join(), width(measure));
    }
    for (RollUp measure : coarser) {
      Cells cells = buffers.cells(measure);
      measure.addUp(requireNonNull(tasks.get(measure.source())).join().rows(), cells);
      writer.append(measure, cells, width(measure));
    }
  }

  private long width(Measure measure) {
    return measure.storedWidth(state.getWindowNs(), state.getWatermarkNs() - state.getStartNs());
  }

  private void measure(Measure measure, Cells cells) {
    Scope scope = Scope.all(width(measure));
    for (Map<Fact, Rows> some : List.of(deferred, facts)) {
      some.forEach(
          (fact, rows) -> {
            if (measure.facts().contains(fact)) {
              measure.add(fact, rows, scope, cells);
            }
          });
    }
  }

  private Rows section(Layout layout) {
    return sections.computeIfAbsent(layout, empty -> new Rows(layout.width(), 0));
  }
}
