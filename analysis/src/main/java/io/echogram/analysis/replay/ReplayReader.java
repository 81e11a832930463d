package io.echogram.analysis.replay;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.mpi.Participant;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Checkpoints;
import io.echogram.analysis.run.Page;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Span;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.SendMode;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.CollectiveRow;
import io.echogram.schemas.rows.CompletingCall;
import io.echogram.schemas.rows.CompletionRow;
import io.echogram.schemas.rows.EndFlags;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.concurrent.ForkJoinTask;
import java.util.function.IntFunction;

/** Reads a run's messages, collectives and calls into the ranks' queues, a few at a time. */
final class ReplayReader {
  /**
   * @param earliest none of its events has an earlier entry
   */
  private record Unread(long earliest, Runnable reading) {}

  private record Pending(Fact fact, Page page, long earliest) {}

  /** So few rows are read at a time that the events under way stay in the processor's cache. */
  private static final int BLOCK_ROWS = 256;

  private final Catalog names;
  private final ReplayRules rules;
  private final IntFunction<RankQueue> queues;
  private final PriorityQueue<Unread> unread =
      new PriorityQueue<>((a, b) -> Long.compare(a.earliest, b.earliest));

  /** The tables of pages that have been read. New ones would be most of a replay's garbage. */
  private final Map<Fact, Deque<Rows>> spare = new EnumMap<>(Fact.class);

  private int rowsRead;

  ReplayReader(RunView run, ReplayRules rules, IntFunction<RankQueue> queues) {
    names = run.catalog();
    this.rules = rules;
    this.queues = queues;

    List<Pending> pages = new ArrayList<>();
    for (Fact fact : List.of(Fact.MESSAGES, Fact.COMPLETIONS, Fact.COLLECTIVES, Fact.CALLS)) {
      for (Page page :
          fact != Fact.CALLS || rules.wantsCalls() ? run.pages(fact) : List.<Page>of()) {

        pages.add(
            new Pending(
                fact,
                page,
                fact == Fact.MESSAGES ? MessageSurvey.of(run).earliest(page) : page.first()));
      }
    }
    pages.sort(Comparator.comparingLong(Pending::earliest));
    queueNext(pages.iterator());
  }

  /** All events before this time have been read. */
  long horizon() {
    return unread.isEmpty() ? Long.MAX_VALUE : unread.element().earliest;
  }

  /** Reads at least so many rows, if there are. */
  void read(int least) {
    rowsRead = 0;
    while (rowsRead < least && !unread.isEmpty()) {
      unread.remove().reading.run();
    }
  }

  /** A core that is idle unpacks the next page meanwhile. */
  private void queueNext(Iterator<Pending> pages) {
    if (pages.hasNext()) {
      Pending next = pages.next();
      Rows empty =
          Objects.requireNonNullElseGet(spare(next.fact).poll(), () -> new Rows(next.fact.width()));
      ForkJoinTask<Rows> rows =
          ForkJoinTask.adapt(
                  () ->
                      next.fact == Fact.CALLS
                          ? relevantCalls(next.page, empty)
                          : next.page.packed().get().unpack(empty))
              .fork();
      unread.add(
          new Unread(
              next.earliest,
              () -> {
                Checkpoints.pass();
                divide(next.fact, rows.join());
                queueNext(pages);
              }));
    }
  }

  /**
   * A simulation makes most calls in no time. Of those at one time, the first ends the work before
   * it, and the others count only by their events.
   */
  private static Rows relevantCalls(Page page, Rows kept) {
    page.forEachBlock(
        rows -> {
          for (CallRow call = new CallRow(rows); call.next(); ) {
            if (!call.isMpi() || call.end() > call.start() || call.turn() == 0) {
              kept.add(rows, call.row());
            }
          }
        });
    return kept;
  }

  private void divide(Fact fact, Rows rows) {
    int[] left = {rows.size()};
    for (int row = 0; row < rows.size(); row += BLOCK_ROWS) {
      int from = row;
      int to = Math.min(rows.size(), from + BLOCK_ROWS);
      Runnable reading =
          () -> {
            read(fact, rows, from, to);
            left[0] -= to - from;
            if (left[0] == 0) {
              rows.clear();
              spare(fact).push(rows);
            }
          };
      unread.add(new Unread(earliest(fact, rows, from, to), reading));
    }
  }

  private Deque<Rows> spare(Fact fact) {
    return spare.computeIfAbsent(fact, first -> new ArrayDeque<>());
  }

  private void read(Fact fact, Rows rows, int from, int to) {
    rowsRead += to - from;
    switch (fact) {
      case MESSAGES -> new MessageRow(rows).forEach(from, to, this::add);
      case COMPLETIONS -> new CompletionRow(rows).forEach(from, to, this::add);
      case COLLECTIVES -> new CollectiveRow(rows).forEach(from, to, this::add);
      default -> new CallRow(rows).forEach(from, to, this::add);
    }
  }

  private void add(CompletionRow send) {
    ReplayEvent sent =
        event(ReplayEvent.Kind.SENT, send.rank(), Objects.requireNonNull(send.completing()));
    sent.number = send.number();
    queues.apply(send.rank()).completions.add(sent);
  }

  private static long earliest(Fact fact, Rows rows, int from, int to) {
    if (fact != Fact.MESSAGES) {
      return Span.of(fact, rows, from, to).first();
    }
    long earliest = Long.MAX_VALUE;
    for (MessageRow message = new MessageRow(rows).at(from - 1);
        message.next() && message.row() < to; ) {
      earliest = Math.min(earliest, MessageSurvey.begun(message));
    }
    return earliest;
  }

  private void add(CallRow call) {
    if (call.isMpi()) {
      queues.apply(call.rank()).call(call.start(), call.turn()).record(call);
    } else {
      rules.region(call);
    }
  }

  private void add(MessageRow message) {
    if (message.isCollective()) {
      return;
    }
    long sent = MessageSurvey.sendEntry(message);
    long sendTurn = EndFlags.turn(message.sendFlags());
    long receiveTurn = EndFlags.turn(message.receiveFlags());
    long posted = MessageSurvey.posted(message);
    MpiCall.Kind receiving = names.call(message.receiveSite()).kind();
    boolean ownCall =
        posted == MessageSurvey.receiveEntry(message) && receiving.blocks() && !receiving.isWait();
    ReplayEvent send =
        new ReplayEvent(
            ReplayEvent.Kind.SEND, message.sender(), sent, sendTurn, message.sendSite(), sent);
    ReplayEvent post =
        new ReplayEvent(
            ReplayEvent.Kind.POST,
            message.receiver(),
            posted,
            ownCall ? receiveTurn : ReplayEvent.FIRST_TURN,
            Values.NONE,
            posted);
    ReplayedMessage replayed =
        new ReplayedMessage(
            send,
            post,
            message.communicator(),
            message.tag(),
            message.bytes(),
            SendMode.of(message.sendFlags()),
            message.isBlocking(),
            message.receiveFlags(),
            message.receiveSite(),
            message.received());
    add(send, replayed);
    add(post, replayed);
    add(
        new ReplayEvent(
            ReplayEvent.Kind.RECEIVED,
            message.receiver(),
            MessageSurvey.receiveEntry(message),
            receiveTurn,
            message.receiveSite(),
            message.received()),
        replayed);
    if (message.sendNumber() < 0 && message.sendNumber() != Values.UNKNOWN) {
      queues.apply(message.sender()).sends.put(message.sendNumber(), replayed);
    } else if (message.isBlocking()
        || names.call(message.sendSite()).kind() == MpiCall.Kind.SENDRECV) {
      add(
          new ReplayEvent(
              ReplayEvent.Kind.SENT, message.sender(), sent, sendTurn, message.sendSite(), sent),
          replayed);
    }
  }

  private void add(CollectiveRow row) {
    MpiCall call = names.operation(row.operation());
    if (call.exchange() == MpiCall.Exchange.NONE) {
      return;
    }
    Participant recorded = Participant.of(row);
    CompletingCall completing = recorded.stayOrCall(row.isBlocking());

    ReplayEvent join =
        new ReplayEvent(
            ReplayEvent.Kind.JOIN,
            row.rank(),
            row.start(),
            completing != null && row.isBlocking() ? completing.turn() : ReplayEvent.FIRST_TURN,
            Values.NONE,
            row.start());
    ReplayedParticipant part =
        new ReplayedParticipant(
            join, call, recorded, Math.max(row.sentBytes(), row.receivedBytes()));
    add(join, part);
    queues.apply(row.rank()).joins.add(part);
    if (completing != null) {
      add(event(ReplayEvent.Kind.LEFT, row.rank(), completing), part);
    }
  }

  private static ReplayEvent event(ReplayEvent.Kind kind, int rank, CompletingCall completing) {
    return new ReplayEvent(
        kind, rank, completing.start(), completing.turn(), completing.site(), completing.end());
  }

  private void add(ReplayEvent event, ReplayedMessage message) {
    event.message = message;
    queues.apply(event.rank).add(event);
  }

  private void add(ReplayEvent event, ReplayedParticipant part) {
    event.participant = part;
    queues.apply(event.rank).add(event);
  }
}
