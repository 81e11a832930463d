package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.trace.Access;
import io.echogram.ingest.trace.Await;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Limits;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.anomaly.CollectorAnomalies;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Tells the sink the records of one thread. */
public final class MpiThread implements ThreadStream.Player {
  private static final int POLL_COUNTS = 24;
  private static final int POLL_COUNT_BYTES = 16;

  private static final int ACCESS_COUNT_BYTES = 32;
  private static final int DEEPEST_NESTING = 8;
  private static final int FAULT_TEXTS = 16;
  static final String ABORTED = "aborted";

  private final MpiRank rank;
  private final TraceSink sink;
  private final int lane;
  private final LongUnaryOperator clock;
  private final List<MpiJob.Site> sites = new ArrayList<>();
  private final ThreadStacks stacks;

  /** The time of its last call's record, and that of its last record of any kind. */
  private long latest = Values.UNKNOWN;

  private long seen = Values.UNKNOWN;

  private final Repeats repeats = new Repeats();

  /** By depth. An MPI call is open inside another while MPI runs a callback of the program's. */
  private final List<CallItems> calls = new ArrayList<>();

  private int depth;

  /** Whether its latest MPI call was a poll. */
  private boolean polling;

  /**
   * @param clock takes the thread's stamps to the run's time
   */
  public MpiThread(MpiRank rank, int lane, LongUnaryOperator clock) {
    this.rank = rank;
    this.lane = lane;
    this.clock = clock;
    sink = rank.job.sink;
    stacks = new ThreadStacks(rank, lane);
    sink.awaiting(lane, this::awaits);
  }

  /** The MPI call that it is in, if any. */
  public @Nullable MpiCall call() {
    return depth == 0 ? null : innermost().site().call();
  }

  /** Takes one whole record. */
  public void accept(byte[] record) throws Damage {
    ByteBuffer bytes = ByteBuffer.wrap(record).order(ByteOrder.LITTLE_ENDIAN);
    if (record.length < RecordView.HEAD_BYTES || RecordView.size(bytes, 0) != record.length) {
      throw Damage.unreadable("the record is not as long as it says");
    }
    accept(new RecordView().at(bytes, 0, record.length));
  }

  @Override
  public void accept(RecordView record) throws Damage {
    switch (record.kind()) {
      case RecordView.ENTER, RecordView.LEAVE, RecordView.AGAIN -> enterOrLeave(record);
      case RecordView.POLLS -> polls(record);
      case RecordView.ACCESSES -> accesses(record);
      case RecordView.FAULT -> fault(record);
      case RecordView.CHECKS -> {
        rank.checked = true;
        rank.job.noteChecks();
      }
      case RecordView.COMMUNICATOR -> rank.define(record);
      case RecordView.SITE, RecordView.STACKED_SITE -> define(record);
      case RecordView.SAMPLING -> sampling(record);
      case RecordView.MODULE, RecordView.FRAME, RecordView.PYTHON_FRAME ->
          stacks.frames.define(record);
      case RecordView.SAMPLE -> stacks.sample(record, seenAt(record.time()));
      case RecordView.BLOCKED ->
          stacks.blocked(record, seenAt(record.time()), seenAt(record.i64(16)));
      case RecordView.PYTHON_STACK -> stacks.pythonStack(record);
      case RecordView.THREAD_END -> stacks.end(seenAt(record.time()));
      default -> {} // A later version's.
    }
  }

  @Override
  public long stamp(RecordView record) {
    return repeats.stamp(record);
  }

  @Override
  public long latest() {
    return Math.max(latest, seen);
  }

  @Override
  public void finish() {
    stacks.end(latest());
  }

  private void define(RecordView record) throws Damage {
    if (record.number() != sites.size()) {
      throw Damage.unreadable("the site " + record.number() + " is defined out of turn");
    }
    if (record.kind() == RecordView.SITE) {
      sites.add(rank.job.site(RecordedSite.read(record)));
      return;
    }
    MpiJob.Site plain = site(record.i32(8));
    Frame frame = stacks.frames.get(record.i32(12));
    sites.add(
        frame == null ? plain : rank.job.site(plain, frame, stacks.frames.get(record.i32(16))));
  }

  private void sampling(RecordView record) {
    rank.sampled = record.number() > 0;
    String why = record.texts(RecordView.HEAD_BYTES, 1).get(0);
    if (!why.isEmpty()) {
      sink.anomaly(CollectorAnomalies.NOT_SAMPLED, why);
    }
  }

  private void enterOrLeave(RecordView written) throws Damage {
    long stamp = repeats.stamp(written);
    CallRecord record = repeats.take(written);
    if (record.enters()) {
      enter(record, site(record.number()), time(stamp));
    } else {
      leave(record, time(stamp));
    }
  }

  private void enter(CallRecord record, MpiJob.Site site, long time) throws Damage {
    if (depth > 0 && (!site.call().isMpi() || depth == DEEPEST_NESTING)) {
      throw Damage.unreadable("a call is entered inside " + innermost().site().name());
    }
    stacks.enter(site, time);
    if (!site.call().isMpi()) {
      return;
    }
    if (depth++ == calls.size()) {
      calls.add(new CallItems(rank, lane, this::text));
    }
    polling = site.call().kind().isPoll();
    innermost().enter(record, site, time);
    if (site.call().kind() == MpiCall.Kind.FINALIZE) {
      rank.finalizing(time);
    } else if (site.call().name().equals("MPI_Abort")) {
      dies(site.id(), "it ends the job");
    }
  }

  /** Between its polls, a checked rank tells its open receives and its threads. */
  private List<Await> awaits() {
    return depth > 0
        ? innermost().awaits()
        : polling && rank.checked ? calls.get(0).awaits() : List.of();
  }

  private CallItems innermost() {
    return calls.get(depth - 1);
  }

  private void fault(RecordView record) throws Damage {
    List<String> texts = record.texts(FAULT_TEXTS, 2);
    int site = record.number() < 0 ? Values.NONE : site(record.number()).id();
    int other = record.i32(8) < 0 ? Values.NONE : site(record.i32(8)).id();
    boolean lacksHandle = texts.get(0).equals("no_handle");
    if (texts.get(0).equals(ABORTED)) {
      dies(site, texts.get(1));
    } else if (!lacksHandle || !rank.leaks.blame(rank, site, Math.max(0, latest))) {
      sink.fault(
          rank.container,
          Math.max(0, latest),
          lacksHandle ? "invalid_argument" : texts.get(0),
          site,
          other,
          texts.get(1).isEmpty() ? null : texts.get(1));
    }
  }

  private void dies(int site, String why) {
    long time = Math.max(0, latest);
    rank.lastWords = () -> sink.fault(rank.container, time, ABORTED, site, Values.NONE, why);
  }

  private void leave(CallRecord record, long time) {
    boolean inMpi = depth > 0;
    if (inMpi) {
      MpiCall left = innermost().site().call();
      innermost().leave(record, time);
      if (record.number() != 0) {
        sink.anomaly(
            CollectorAnomalies.FAILED_CALL, left.name() + " returned the error " + record.number());
      }
      rank.returned(left, record.number() == 0, time);
    }
    stacks.leave(time);
    depth -= inMpi ? 1 : 0;
  }

  /** The counted calls are laid end to end from the start of their span. */
  private void polls(RecordView record) throws Damage {
    long from = time(record.time());
    long until = time(record.i64(16));
    for (int at = POLL_COUNTS; at + POLL_COUNT_BYTES <= record.size(); at += POLL_COUNT_BYTES) {
      long busy = Math.max(0, Math.min(record.i64(at + 8), until - from));
      int number = record.i32(at);
      MpiJob.Site site = number < 0 ? rank.job.between(site(~number)) : site(number);
      rank.probed = site.call().kind() == MpiCall.Kind.IPROBE ? 0 : rank.probed;
      polling |= site.call().kind().isPoll() && !calls.isEmpty();
      stacks.polls(site, from, busy, Math.max(1, record.i32(at + 4)), until);
      from += busy;
    }
  }

  /** Their time has been told already, as calls or among the polls. */
  private void accesses(RecordView record) throws Damage {
    for (int at = RecordView.HEAD_BYTES;
        at + ACCESS_COUNT_BYTES <= record.size();
        at += ACCESS_COUNT_BYTES) {
      String file = text(record.i32(at + 4));
      if (file == null || latest == Values.UNKNOWN) {
        throw Damage.unreadable("an access has no file or no call");
      }
      sink.access(
          rank.container,
          new Access(
              site(record.i32(at)).id(),
              file,
              Item.accessKind(record.i32(at + 12)),
              Math.max(0, record.i32(at + 8)),
              Math.max(0, record.i64(at + 16)),
              Math.max(0, record.i64(at + 24))),
          latest);
    }
  }

  private @Nullable String text(int number) {
    return number >= 0 && number < sites.size() ? sites.get(number).name() : null;
  }

  private MpiJob.Site site(int number) throws Damage {
    if (number < 0 || number >= sites.size() || sites.get(number).id() == Values.NONE) {
      throw Damage.unreadable("the site " + number + " is not defined");
    }
    return sites.get(number);
  }

  /** A sample's time is rounded, and may lie among polls that have not been told yet. */
  private long seenAt(long stamp) throws Damage {
    long time = Math.max(clock.applyAsLong(stamp), latest());
    if (time > Limits.TIME_NS || time < -Limits.TIME_NS) {
      throw Damage.unreadable("a time is beyond 126 years");
    }
    seen = time;
    return time;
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
