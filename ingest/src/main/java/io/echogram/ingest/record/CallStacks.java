package io.echogram.ingest.record;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import com.carrotsearch.hppc.ObjectIntHashMap;
import io.echogram.ingest.progress.Progress;
import io.echogram.ingest.progress.ThreadProgress;
import io.echogram.ingest.trace.Await;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Limits;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.anomaly.TraceAnomalies;
import io.echogram.schemas.avro.Site;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.EndFlags;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Layout.Call;
import io.echogram.schemas.rows.TimeCategory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns enter and leave into intervals, and knows the MPI call that each lane is in. */
final class CallStacks {

  /** Hears of MPI calls that matter to the ends made in them. */
  interface Listener {
    void sendsReturned(Frame call);

    void receivesReturned(int container, Frame call);
  }

  private static final class Lane {
    final int id;
    final Containers.Entry owner;
    final ThreadProgress progress;

    /** The lane that its owner got before it, or NONE. */
    final int older;

    /** The category of its time outside all calls. */
    final TimeCategory outside;

    @Nullable Frame top;
    @Nullable Frame mpi;

    /** The MPI call just left. SimGrid writes MPI_Wait's receive after it. */
    @Nullable Frame left;

    /** Open calls by function, kept once a stack is too deep to walk. */
    @Nullable ObjectIntHashMap<String> open;

    @Nullable PollStreak polls;
    @Nullable Supplier<List<Await>> awaits;

    int depth;
    boolean listed;
    long lastEntry = UNKNOWN;
    long turn;

    Lane(int id, Containers.Entry owner, ThreadProgress progress, TimeCategory outside) {
      this.outside = outside;
      this.progress = progress;
      this.id = id;
      this.owner = owner;
      older = owner.lastLane;
    }
  }

  private static final int LONGEST_WALK = 32;

  private final List<Lane> lanes = new ArrayList<>();

  /**
   * The lanes that may be in a call. A snapshot must not go through half a million that are not.
   */
  private final BitSet active = new BitSet();

  private final List<Frame.Site> sites = new ArrayList<>();

  private final long[] row = new long[Call.WIDTH];
  private final Batcher batcher;
  private final Dictionary dictionary;
  private final Anomalies anomalies;
  private final Listener listener;
  private final Progress progress;

  /** What ranks were waiting for when they ended. */
  private final List<long[]> lastAwaits = new ArrayList<>();

  private int openCalls;

  CallStacks(
      Batcher batcher,
      Dictionary dictionary,
      Anomalies anomalies,
      Listener listener,
      Progress progress) {
    this.batcher = batcher;
    this.dictionary = dictionary;
    this.anomalies = anomalies;
    this.listener = listener;
    this.progress = progress;
  }

  int addLane(Containers.Entry owner, String name, boolean worker) {
    dictionary.lane(owner.id, name, worker);
    Lane lane =
        new Lane(
            lanes.size(),
            owner,
            progress.addLane(owner.id, owner.lastLane == NONE),
            worker ? TimeCategory.IDLE : TimeCategory.USEFUL);
    lanes.add(lane);
    owner.lastLane = lane.id;
    return lane.id;
  }

  int addSite(Site site, MpiCall call) {
    dictionary.site(site, call);
    progress.addSite(site, call);
    sites.add(
        new Frame.Site(
            sites.size(),
            site.getFunction(),
            call,
            TimeCategory.of(site, call.name()),
            site.getSampled(),
            Callers.ofSite(site),
            call.isSynchronous()
                ? EndFlags.SYNCHRONOUS
                : call.isBuffered() ? EndFlags.BUFFERED : 0));
    return sites.size() - 1;
  }

  Containers.Entry owner(int lane) {
    return lanes.get(lane).owner;
  }

  int depth(int lane) {
    return lanes.get(lane).depth;
  }

  boolean isInCall(Containers.Entry container) {
    return lanesOf(container).stream().anyMatch(lane -> lane.top != null);
  }

  int openCalls() {
    return openCalls;
  }

  /** The outermost MPI call open on a lane. */
  @Nullable Frame mpiCall(int lane) {
    return lane == NONE ? null : lanes.get(lane).mpi;
  }

  /** As {@link #mpiCall}, or else the call left at this very time. */
  @Nullable Frame receivingCall(int id, long time) {
    if (id == NONE) {
      return null;
    }
    Lane lane = lanes.get(id);
    return lane.mpi == null && lane.left != null && lane.left.exit == time ? lane.left : lane.mpi;
  }

  void enter(int id, int siteId, long time) {
    Lane lane = lanes.get(id);
    settle(lane);
    if (lane.depth == Limits.NESTING) {
      throw dictionary.tooMany(Limits.NESTING, "nested calls");
    }
    if (openCalls == Limits.OPEN_CALLS) {
      throw dictionary.tooMany(Limits.OPEN_CALLS, "calls open at once");
    }
    Frame frame = new Frame(sites.get(siteId), time, lane.top);
    lane.turn = time == lane.lastEntry ? lane.turn + 1 : 0;
    lane.lastEntry = time;
    frame.flags = lane.turn << Call.TURN_SHIFT;
    if (lane.top != null && reenters(lane, frame.site.name())) {
      frame.flags |= Call.RECURSIVE;
    }
    frame.outer = lane.top == null ? lane.outside : lane.top.category;
    frame.category = isPartOfCaller(lane, frame) ? frame.outer : frame.site.category();
    if (lane.mpi == null && frame.site.call().isMpi()) {
      frame.flags |= Call.MPI;
      frame.polls = lane.polls == null ? null : lane.polls.soFar();
      lane.mpi = frame;
    }
    if (!lane.listed) {
      lane.listed = true;
      active.set(id);
    }
    lane.top = frame;
    lane.depth++;
    openCalls++;
    if (lane.mpi == null || lane.mpi == frame) {
      lane.progress.enter(siteId, frame.callers, time);
    }
  }

  /**
   * What MPI or a file access does counts once, as that call. A task that a thread runs in a
   * barrier is work, but the frames that samples find beneath a lock are not.
   */
  private static boolean isPartOfCaller(Lane lane, Frame frame) {
    return lane.mpi != null
        || (frame.outer == TimeCategory.IO && !frame.site.call().isMpi())
        || (frame.outer == TimeCategory.IDLE && lane.top != null && frame.site.sampled());
  }

  void leave(int id, long time) {
    Lane lane = lanes.get(id);
    if (lane.top == null) {
      anomalies.count(TraceAnomalies.LEAVE_WITHOUT_ENTER, lane.owner.name + " is in no call");
      return;
    }
    if (time < lane.top.entry) {
      anomalies.count(
          TraceAnomalies.TIME_STEPS_BACK, lane.top.site.name() + " on " + lane.owner.name);
    }
    pop(lane, lane.top, time, 1, time);
  }

  /** See {@link io.echogram.ingest.trace.TraceSink#polls}. */
  void polls(int id, int site, long start, long busy, int calls, long until) {
    enter(id, site, start);
    Lane lane = lanes.get(id);
    pop(lane, Objects.requireNonNull(lane.top), start + busy, calls, until);
  }

  void sample(int id, @Nullable String line, long time, long blocked) {
    Lane lane = lanes.get(id);
    Frame top = lane.top;
    long[] sample = {
      lane.owner.id,
      top == null ? NONE : top.site.id(),
      top == null ? Callers.TOP : top.callers,
      dictionary.text(line),
      time,
      blocked
    };
    batcher.add(Layout.SAMPLES, lane.owner.id, sample);
  }

  void awaiting(int lane, Supplier<List<Await>> awaits) {
    lanes.get(lane).awaits = awaits;
  }

  /** Ends the calls that a container leaves open. */
  void close(Containers.Entry container, long time) {
    for (Lane lane : lanesOf(container)) {
      close(lane, time);
    }
  }

  void closeAll(long time) {
    for (Lane lane : lanes) {
      close(lane, time);
    }
  }

  /** As {@link #closeAll}, but leaves the calls to the last snapshot. */
  void leaveOpen() {
    for (Lane lane : lanes) {
      countUnfinished(lane);
      settle(lane);
    }
  }

  /** Describes the calls under way, as if they ended now. */
  void snapshot(long time) {
    long[] open = new long[Call.WIDTH];
    for (int id = active.nextSetBit(0); id >= 0; id = active.nextSetBit(id + 1)) {
      Lane lane = lanes.get(id);
      List<long[]> awaits = awaits(lane);
      lane.listed = lane.top != null || !awaits.isEmpty();
      active.set(id, lane.listed);
      int depth = lane.depth;
      for (Frame frame = lane.top; frame != null; frame = frame.caller) {
        fill(open, lane, frame, Math.max(time, frame.entry), --depth);
        open[Call.FLAGS] |= Call.UNFINISHED;
        batcher.addOpen(Layout.OPEN_CALLS, lane.owner.id, open);
      }
      awaits.forEach(this::addAwait);
    }
    lastAwaits.forEach(this::addAwait);
  }

  /** The oldest first. */
  private Deque<Lane> lanesOf(Containers.Entry container) {
    Deque<Lane> own = new ArrayDeque<>(1);
    for (int id = container.lastLane; id != NONE; id = lanes.get(id).older) {
      own.push(lanes.get(id));
    }
    return own;
  }

  private void addAwait(long[] await) {
    batcher.addOpen(Layout.OPEN_AWAITS, (int) await[Layout.Await.RANK], await);
  }

  private static List<long[]> awaits(Lane lane) {
    return lane.awaits == null
        ? List.of()
        : lane.awaits.get().stream()
            .map(
                each ->
                    new long[] {
                      lane.owner.id,
                      lane.id,
                      each.kind(),
                      each.peer(),
                      each.tag(),
                      each.communicator()
                    })
            .toList();
  }

  private void close(Lane lane, long time) {
    lane.progress.finish();
    countUnfinished(lane);
    List<long[]> awaits = awaits(lane);
    for (Frame frame = lane.top; frame != null; frame = lane.top) {
      frame.flags |= Call.UNFINISHED;
      pop(lane, frame, time, 1, time);
    }
    lastAwaits.addAll(awaits);
    settle(lane);
  }

  /** A Paje state that is set stays until the end by design; an MPI call should return. */
  private void countUnfinished(Lane lane) {
    if (lane.mpi != null) {
      anomalies.count(
          TraceAnomalies.UNFINISHED_CALL, lane.mpi.site.name() + " on " + lane.owner.name);
    }
  }

  private void pop(Lane lane, Frame frame, long time, int calls, long until) {
    frame.exit = Math.max(time, frame.entry);
    fill(row, lane, frame, frame.exit, lane.depth - 1);
    row[Call.DEPTH] |= (calls - 1L) << Integer.SIZE;
    // The row goes first: a cut that it causes must still find the call open.
    batcher.add(Layout.CALLS, lane.owner.id, row);
    lane.top = frame.caller;
    lane.depth--;
    openCalls--;
    if (lane.open != null && lane.top != null) {
      lane.open.addTo(frame.site.name(), -1);
    } else {
      lane.open = null;
    }
    if ((frame.flags & Call.MPI) != 0) {
      lane.mpi = null;
      lane.left = frame;
      if (frame.send != null || frame.enclosed != null) {
        listener.sendsReturned(frame);
      }
      notePolls(lane, frame, Math.max(until, frame.exit));
    }
    if (lane.mpi == null) {
      Frame caller = frame.caller;
      lane.progress.leave(
          frame.site.id(),
          caller == null ? NONE : caller.site.id(),
          caller == null ? Callers.TOP : caller.callers,
          frame.exit);
    }
  }

  private static void notePolls(Lane lane, Frame call, long until) {
    MpiCall.Kind kind = call.kind();
    boolean took = call.receives > 0 || call.completes;
    if (!took && (kind.isPoll() || kind == MpiCall.Kind.PROBE)) {
      lane.polls = lane.polls == null ? new PollStreak() : lane.polls;
      lane.polls.add(call, until);
    } else if (lane.polls != null && (took || kind.blocks())) {
      lane.polls.clear();
    }
  }

  private void settle(Lane lane) {
    if (lane.left != null && lane.left.receives > 0) {
      if (lane.polls != null) { // A receive can be written after its call.
        lane.polls.clear();
      }
      listener.receivesReturned(lane.owner.id, lane.left);
    }
    lane.left = null;
  }

  private static boolean reenters(Lane lane, String function) {
    if (lane.open == null && lane.depth > LONGEST_WALK) {
      lane.open = new ObjectIntHashMap<>();
      for (Frame frame = lane.top; frame != null; frame = frame.caller) {
        lane.open.addTo(frame.site.name(), 1);
      }
    }
    if (lane.open != null) {
      return lane.open.addTo(function, 1) > 1;
    }
    for (Frame frame = lane.top; frame != null; frame = frame.caller) {
      if (frame.site.name().equals(function)) {
        return true;
      }
    }
    return false;
  }

  private static void fill(long[] row, Lane lane, Frame frame, long end, int depth) {
    row[Call.RANK] = lane.owner.id;
    row[Call.LANE] = lane.id;
    row[Call.SITE] = frame.site.id();
    row[Call.START] = frame.entry;
    row[Call.END] = end;
    row[Call.FLAGS] = frame.flags;
    row[Call.CALLER] = frame.caller == null ? NONE : frame.caller.site.id();
    row[Call.DEPTH] = depth;
    row[Call.CALLERS] = CallRow.callersWith(frame.callers, frame.category, frame.outer);
  }
}
