package io.echogram.analysis.replay;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.mpi.Entrant;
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
import io.echogram.schemas.rows.CompletionRow;
import io.echogram.schemas.rows.Manner;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.Stay;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.concurrent.ForkJoinTask;
import java.util.function.IntFunction;

/** Reads a run's messages, collectives and calls into the ranks' tracks, a few at a time. */
final class ActReader {
  /**
   * @param earliest none of its acts has an earlier entry
   */
  private record Unread(long earliest, Runnable reading) {}

  private record Pending(Fact fact, Page page, long earliest) {}

  /** So few rows are read at a time that the acts under way stay in the processor's cache. */
  private static final int BLOCK_ROWS = 256;

  private final Catalog names;
  private final Rules rules;
  private final IntFunction<Track> tracks;
  private final PriorityQueue<Unread> unread =
      new PriorityQueue<>((a, b) -> Long.compare(a.earliest, b.earliest));

  private int rowsRead;

  ActReader(RunView run, Rules rules, IntFunction<Track> tracks) {
    names = run.catalog();
    this.rules = rules;
    this.tracks = tracks;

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

  /** All acts before this time have been read. */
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
      ForkJoinTask<Rows> rows =
          ForkJoinTask.adapt(
                  () -> next.fact == Fact.CALLS ? tellingCalls(next.page) : next.page.rows())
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
   * it, and the others count only by their acts.
   */
  private static Rows tellingCalls(Page page) {
    Rows kept = new Rows(Fact.CALLS.width());
    page.packed()
        .get()
        .forEachBlock(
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
    for (int row = 0; row < rows.size(); row += BLOCK_ROWS) {
      int from = row;
      int to = Math.min(rows.size(), from + BLOCK_ROWS);
      unread.add(new Unread(earliest(fact, rows, from, to), () -> read(fact, rows, from, to)));
    }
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
    Act sent = act(Act.Kind.SENT, send.rank(), Objects.requireNonNull(send.stay()));
    sent.number = send.number();
    tracks.apply(send.rank()).completions.add(sent);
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
      tracks.apply(call.rank()).visit(call.start(), call.turn()).record(call);
    } else {
      rules.region(call);
    }
  }

  private void add(MessageRow message) {
    if (message.isCollective()) {
      return;
    }
    long sent = MessageSurvey.sendEntry(message);
    long sendTurn = Manner.turn(message.sendManner());
    long receiveTurn = Manner.turn(message.receiveManner());
    long posted = MessageSurvey.posted(message);
    MpiCall.Kind receiving = names.call(message.receiveSite()).kind();
    boolean ownCall =
        posted == MessageSurvey.receiveEntry(message) && receiving.blocks() && !receiving.isWait();
    Act send = new Act(Act.Kind.SEND, message.sender(), sent, sendTurn, message.sendSite(), sent);
    Act post =
        new Act(
            Act.Kind.POST,
            message.receiver(),
            posted,
            ownCall ? receiveTurn : Act.FIRST_TURN,
            Values.NONE,
            posted);
    Delivery delivery =
        new Delivery(
            send,
            post,
            message.communicator(),
            message.tag(),
            message.bytes(),
            SendMode.of(message.sendManner()),
            message.isBlocking(),
            message.receiveManner(),
            message.receiveSite(),
            message.received());
    add(send, delivery);
    add(post, delivery);
    add(
        new Act(
            Act.Kind.RECEIVED,
            message.receiver(),
            MessageSurvey.receiveEntry(message),
            receiveTurn,
            message.receiveSite(),
            message.received()),
        delivery);
    if (message.sendNumber() < 0 && message.sendNumber() != Values.UNKNOWN) {
      tracks.apply(message.sender()).sends.put(message.sendNumber(), delivery);
    } else if (message.isBlocking()
        || names.call(message.sendSite()).kind() == MpiCall.Kind.SENDRECV) {
      add(
          new Act(Act.Kind.SENT, message.sender(), sent, sendTurn, message.sendSite(), sent),
          delivery);
    }
  }

  private void add(CollectiveRow row) {
    MpiCall call = names.operation(row.operation());
    if (call.exchange() == MpiCall.Exchange.NONE) {
      return;
    }
    Entrant recorded = Entrant.of(row);
    Stay stay = recorded.stayOrCall(row.isBlocking());

    Act join =
        new Act(
            Act.Kind.JOIN,
            row.rank(),
            row.start(),
            stay != null && row.isBlocking() ? stay.turn() : Act.FIRST_TURN,
            Values.NONE,
            row.start());
    Attendance part =
        new Attendance(join, call, recorded, Math.max(row.sentBytes(), row.receivedBytes()));
    add(join, part);
    tracks.apply(row.rank()).joins.add(part);
    if (stay != null) {
      add(act(Act.Kind.LEFT, row.rank(), stay), part);
    }
  }

  private static Act act(Act.Kind kind, int rank, Stay stay) {
    return new Act(kind, rank, stay.start(), stay.turn(), stay.site(), stay.end());
  }

  private void add(Act act, Delivery message) {
    act.delivery = message;
    tracks.apply(act.rank).add(act);
  }

  private void add(Act act, Attendance part) {
    act.attendance = part;
    tracks.apply(act.rank).add(act);
  }
}
