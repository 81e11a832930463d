package io.echogram.analysis.replay;

import com.carrotsearch.hppc.IntObjectHashMap;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Page;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.CollectiveRow;
import io.echogram.schemas.rows.CompletionRow;
import io.echogram.schemas.rows.Manner;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.Stay;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/** Reads a run's messages, collectives and calls into the ranks' tracks, a page at a time. */
final class ActReader {
  /**
   * @param earliest no act of the page has an earlier entry
   */
  private record Unread(Fact fact, long earliest, Page page) {}

  private final Catalog names;
  private final Rules rules;
  private final IntFunction<Track> tracks;
  private final Deque<Unread> unread;
  private final IntObjectHashMap<MpiCall> operations = new IntObjectHashMap<>();
  private int acts;

  ActReader(RunView run, Rules rules, IntFunction<Track> tracks) {
    names = run.catalog();
    this.rules = rules;
    this.tracks = tracks;
    List<Unread> all = new ArrayList<>();
    for (Fact fact : List.of(Fact.MESSAGES, Fact.COMPLETIONS, Fact.COLLECTIVES, Fact.CALLS)) {
      for (Page page :
          fact != Fact.CALLS || rules.wantsCalls() ? run.pages(fact) : List.<Page>of()) {
        all.add(new Unread(fact, fact == Fact.MESSAGES ? earliest(page) : page.first(), page));
      }
    }
    all.sort(Comparator.comparingLong(Unread::earliest));
    unread = new ArrayDeque<>(all);
  }

  /** All acts before this time have been read. */
  long horizon() {
    return unread.isEmpty() ? Long.MAX_VALUE : unread.element().earliest;
  }

  /** Reads at least so many acts, if there are, and gives their number. */
  int read(int least) {
    acts = 0;
    while (acts < least && !unread.isEmpty()) {
      Unread next = unread.remove();
      Rows rows = next.page.rows().get();
      switch (next.fact) {
        case MESSAGES -> {
          for (MessageRow message = new MessageRow(rows); message.next(); ) {
            add(message);
          }
        }
        case COMPLETIONS -> {
          for (CompletionRow send = new CompletionRow(rows); send.next(); ) {
            add(Act.Kind.SENT, send.rank(), Objects.requireNonNull(send.stay())).number =
                send.number();
          }
        }
        case COLLECTIVES -> {
          for (CollectiveRow call = new CollectiveRow(rows); call.next(); ) {
            add(call);
          }
        }
        default -> {
          for (CallRow call = new CallRow(rows); call.next(); ) {
            add(call);
          }
        }
      }
    }
    return acts;
  }

  /**
   * A page's own bounds are those of its sends and receives, and a receive can be posted long
   * before.
   */
  private static long earliest(Page page) {
    long earliest = page.first();
    for (MessageRow message = new MessageRow(page.rows().get()); message.next(); ) {
      earliest = Math.min(earliest, Math.min(sendEntry(message), posted(message)));
    }
    return earliest;
  }

  private static long sendEntry(MessageRow message) {
    return message.sendEntry() == Values.UNKNOWN ? message.sent() : message.sendEntry();
  }

  private static long receiveEntry(MessageRow message) {
    return message.receiveEntry() == Values.UNKNOWN ? message.received() : message.receiveEntry();
  }

  private static long posted(MessageRow message) {
    return message.posted() == Values.UNKNOWN
        ? receiveEntry(message)
        : Math.min(message.posted(), receiveEntry(message));
  }

  private void add(CallRow call) {
    if (call.isMpi()) {
      add(Act.Kind.CALL, call.rank(), call.start(), call.turn(), call.site(), call.end()).calls =
          call.calls();
    } else {
      rules.region(call);
    }
  }

  private void add(MessageRow message) {
    if (message.isCollective()) {
      return;
    }
    long sent = sendEntry(message);
    long sendTurn = Manner.turn(message.sendManner());
    long receiveTurn = Manner.turn(message.receiveManner());
    long posted = posted(message);
    MpiCall.Kind receiving = names.call(message.receiveSite()).kind();
    boolean ownCall = posted == receiveEntry(message) && receiving.blocks() && !receiving.isWait();
    Act send = add(Act.Kind.SEND, message.sender(), sent, sendTurn, message.sendSite(), sent);
    Act post =
        add(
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
            message.sendManner(),
            message.receiveManner(),
            message.receiveSite(),
            message.received());
    send.delivery = delivery;
    post.delivery = delivery;
    add(
                Act.Kind.RECEIVED,
                message.receiver(),
                receiveEntry(message),
                receiveTurn,
                message.receiveSite(),
                message.received())
            .delivery =
        delivery;
    if (message.sendNumber() < 0 && message.sendNumber() != Values.UNKNOWN) {
      tracks.apply(message.sender()).sends.put(message.sendNumber(), delivery);
    } else if (message.isBlocking()
        || names.call(message.sendSite()).kind() == MpiCall.Kind.SENDRECV) {
      add(Act.Kind.SENT, message.sender(), sent, sendTurn, message.sendSite(), sent).delivery =
          delivery;
    }
  }

  private void add(CollectiveRow row) {
    if (!operations.containsKey(row.operation())) {
      operations.put(
          row.operation(), MpiCall.ofSimGrid(String.valueOf(names.text(row.operation()))));
    }
    MpiCall call = operations.get(row.operation());
    if (call.exchange() == MpiCall.Exchange.NONE) {
      return;
    }
    Stay stay = row.stay();
    if (stay == null && row.isBlocking()) {
      stay = new Stay(Values.NONE, Values.UNKNOWN, row.start(), 0, row.end(), false, null);
    }
    boolean ownCall = stay != null && row.isBlocking();
    Act join =
        add(
            Act.Kind.JOIN,
            row.rank(),
            row.start(),
            stay != null && ownCall ? stay.turn() : Act.FIRST_TURN,
            Values.NONE,
            row.start());
    Attendance part = new Attendance(join, call, row);
    join.attendance = part;
    tracks.apply(row.rank()).joins.add(part);
    if (stay != null) {
      add(Act.Kind.LEFT, row.rank(), stay).attendance = part;
    }
  }

  private Act add(Act.Kind kind, int rank, Stay stay) {
    return add(kind, rank, stay.start(), stay.turn(), stay.site(), stay.end());
  }

  private Act add(Act.Kind kind, int rank, long entry, long turn, int site, long end) {
    Act act = new Act(kind, rank, entry, turn, site, end);
    tracks.apply(rank).read.add(act);
    acts++;
    return act;
  }
}
