package io.echogram.ingest.collector;

import com.carrotsearch.hppc.LongArrayList;
import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.trace.Await;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Limits;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.anomaly.CollectorAnomalies;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the sink the records of one thread. */
public final class MpiThread {
  private static final int POLL_COUNTS = 24;
  private static final int POLL_COUNT_BYTES = 16;

  /** Enough to show what a call waits for, and few enough to send ten times a second. */
  private static final int MOST_AWAITS = 64;

  private final MpiRank rank;
  private final TraceSink sink;
  private final int lane;
  private final LongUnaryOperator clock;
  private final List<MpiJob.Site> sites = new ArrayList<>();
  private long latest = Values.UNKNOWN;

  // The MPI call that it is in. The collector records none inside another.
  private @Nullable MpiCall call;
  private final List<Operation> begun = new ArrayList<>();
  private final LongArrayList awaited = new LongArrayList();
  private final Deque<Requests.Plan> plans = new ArrayDeque<>(1);
  private final Deque<List<Operation>> started = new ArrayDeque<>(1);

  /**
   * @param clock takes the thread's stamps to the run's time
   */
  public MpiThread(MpiRank rank, int lane, LongUnaryOperator clock) {
    this.rank = rank;
    this.lane = lane;
    this.clock = clock;
    sink = rank.job.sink;
    sink.awaiting(lane, this::awaits);
  }

  /** The MPI call that it is in, if any. */
  public @Nullable MpiCall call() {
    return call;
  }

  /** Takes one whole record. */
  public void accept(byte[] record) throws Damage {
    ByteBuffer bytes = ByteBuffer.wrap(record).order(ByteOrder.LITTLE_ENDIAN);
    if (record.length < RecordView.HEAD_BYTES || RecordView.size(bytes, 0) != record.length) {
      throw Damage.unreadable("the record is not as long as it says");
    }
    accept(new RecordView().at(bytes, 0, record.length));
  }

  void accept(RecordView record) throws Damage {
    switch (record.kind()) {
      case RecordView.ENTER -> enter(record, site(record.number()), time(record.time()));
      case RecordView.LEAVE -> leave(record, time(record.time()));
      case RecordView.POLLS -> polls(record);
      case RecordView.COMMUNICATOR -> rank.define(record);
      case RecordView.SITE -> {
        if (record.number() != sites.size()) {
          throw Damage.unreadable("the site " + record.number() + " is defined out of turn");
        }
        sites.add(rank.job.site(RecordedSite.read(record)));
      }
      default -> {} // A later version's.
    }
  }

  /** The time of its last record; UNKNOWN if it has had none. */
  long latest() {
    return latest;
  }

  private void enter(RecordView record, MpiJob.Site site, long time) throws Damage {
    if (call != null) {
      throw Damage.unreadable("a call is entered inside " + call.name());
    }
    sink.enter(lane, site.id(), time);
    call = site.call().isMpi() ? site.call() : null;
    for (int at = RecordView.CALL_BYTES;
        call != null && at + Item.BYTES <= record.size();
        at += Item.BYTES) {
      Item item = Item.read(record, at);
      switch (item.kind()) {
        case Item.AWAIT -> awaited.add(item.handle());
        case Item.FREED -> free(item.handle(), time);
        case Item.START -> start(rank.requests.persistent.remove(item.handle()), time);
        case Item.TAKE -> take(rank.requests.found.remove(item.handle()), time);
        case Item.SEND, Item.RECEIVE, Item.PROBE, Item.COLLECTIVE, Item.TRANSFER ->
            begin(item, site.call(), time);
        default -> {}
      }
    }
  }

  private void begin(Item item, MpiCall in, long time) {
    if (item.is(Item.PERSISTENT)) {
      plans.add(new Requests.Plan(item, in));
      return;
    }
    Operation operation = rank.begin(item, in, lane, time);
    if (operation != null) {
      begun.add(operation);
    }
  }

  private void start(Requests.@Nullable Plan plan, long time) {
    Requests.Plan known =
        plan != null
            ? plan
            : new Requests.Plan(new Item(0, 0, Values.NONE, 0, 0, 0, 0), MpiCall.NOT_MPI);
    Operation operation = rank.begin(known.item(), known.call(), lane, time);
    plans.add(known);
    started.add(operation == null ? List.of() : List.of(operation));
  }

  private void take(@Nullable Operation found, long time) {
    if (found != null) {
      found.begun = time;
      begun.add(found);
    }
  }

  private void free(long handle, long time) {
    rank.requests.persistent.remove(handle);
    rank.requests.take(handle).forEach(operation -> rank.end(operation, null, lane, time));
  }

  private void leave(RecordView record, long time) {
    MpiCall left = call;
    Item status = null;
    for (int at = RecordView.CALL_BYTES;
        left != null && at + Item.BYTES <= record.size();
        at += Item.BYTES) {
      Item item = Item.read(record, at);
      if (item.kind() == Item.DONE && item.handle() == 0) {
        status = item;
      } else {
        outcome(item, left, time);
      }
    }
    if (left != null && record.number() != 0) {
      sink.anomaly(
          CollectorAnomalies.FAILED_CALL, left.name() + " returned the error " + record.number());
    }
    started.forEach(begun::addAll);
    for (Operation operation : begun) {
      rank.end(operation, status, lane, time);
    }
    sink.leave(lane, time);
    rank.finalized |= left != null && left.kind() == MpiCall.Kind.FINALIZE;
    call = null;
    begun.clear();
    awaited.clear();
    plans.clear();
    started.clear();
  }

  private void outcome(Item item, MpiCall in, long time) {
    switch (item.kind()) {
      case Item.DONE -> {
        for (Operation operation : rank.requests.take(item.handle())) {
          rank.end(operation, item, lane, time);
        }
      }
      case Item.FREED -> free(item.handle(), time);
      case Item.FOUND -> {
        Operation found = rank.begin(item, in, lane, time);
        if (found != null) {
          rank.requests.found.put(item.handle(), found);
        }
      }
      case Item.REQUEST -> bind(item.handle(), time);
      default -> {}
    }
  }

  private void bind(long handle, long time) {
    begun.forEach(operation -> operation.begunUntil = time);
    started.stream()
        .limit(1)
        .flatMap(List::stream)
        .forEach(operation -> operation.begunUntil = time);
    if (plans.isEmpty()) {
      rank.requests.add(handle, List.copyOf(begun));
      begun.clear();
      return;
    }
    rank.requests.persistent.put(handle, plans.remove());
    if (!started.isEmpty()) {
      rank.requests.add(handle, started.remove());
    }
  }

  /** The counted calls are laid end to end from the start of their span. */
  private void polls(RecordView record) throws Damage {
    long from = time(record.time());
    long until = time(record.i64(16));
    for (int at = POLL_COUNTS; at + POLL_COUNT_BYTES <= record.size(); at += POLL_COUNT_BYTES) {
      long busy = Math.max(0, Math.min(record.i64(at + 8), until - from));
      sink.polls(
          lane, site(record.i32(at)).id(), from, busy, Math.max(1, record.i32(at + 4)), until);
      from += busy;
    }
  }

  private List<Await> awaits() {
    Set<Operation> needed = new LinkedHashSet<>();
    begun.stream()
        .filter(operation -> operation.item.blocks() && !operation.over)
        .forEach(needed::add);
    for (int at = 0; at < awaited.size() && needed.size() < MOST_AWAITS; at++) {
      needed.addAll(rank.requests.peek(awaited.get(at)));
    }
    Stream<Operation> others =
        rank.receives.open().filter(receive -> !needed.contains(receive)).limit(MOST_AWAITS);
    return Stream.concat(needed.stream(), others)
        .map(operation -> operation.await(needed.contains(operation)))
        .toList();
  }

  private MpiJob.Site site(int number) throws Damage {
    if (number < 0 || number >= sites.size()) {
      throw Damage.unreadable("the site " + number + " is not defined");
    }
    return sites.get(number);
  }

  private long time(long stamp) throws Damage {
    long time = clock.applyAsLong(stamp);
    if (time < latest || time > Limits.TIME_NS || time < -Limits.TIME_NS) {
      throw Damage.unreadable("a time is earlier than the one before it, or beyond 126 years");
    }
    if (latest == Values.UNKNOWN) {
      rank.began(time);
    }
    latest = time;
    return time;
  }
}
