package io.echogram.ingest.paraver;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.paraver.Ids.Place;
import io.echogram.ingest.paraver.Ids.Site;
import io.echogram.ingest.stack.SampledThread;
import io.echogram.ingest.stack.Stack;
import io.echogram.schemas.MpiCall.Kind;
import io.echogram.schemas.anomaly.ParaverAnomalies;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Tells the sink one thread's calls, each with its sends and receives. Between those, a state other
 * than Running is a call too.
 */
final class ThreadCalls {
  final int lane;
  final Messages sends;
  final Messages receives;

  /** The time of its latest record. */
  long now;

  private final Shared shared;
  private final Task task;
  private final boolean first;
  private final boolean isStream;
  private final SampledThread thread;
  private final Deque<Site> functions = new ArrayDeque<>(0);

  /** The function that it has left, if it has not run since. */
  private @Nullable Site left;

  /** The call of MPI or of I/O, or the state, that is open. */
  private @Nullable Site open;

  private boolean openIsState;
  private long entry;
  private long state;
  private long stateEnd = UNKNOWN;
  private long lastSample = UNKNOWN;

  /**
   * @param stream its name, if it is a GPU's stream
   */
  ThreadCalls(Shared shared, Task task, int number, @Nullable String stream) {
    this.shared = shared;
    this.task = task;
    first = number == 0;
    isStream = stream != null;
    String name = stream != null ? stream : "thread " + number;
    lane =
        first || isStream
            ? shared.sink.lane(task.container, name)
            : shared.sink.worker(task.container, name);
    sends = new Messages(true, task.container, shared.room, shared.sink);
    receives = new Messages(false, task.container, shared.room, shared.sink);
    thread =
        new SampledThread(shared.sink, lane, shared.ids.nowhere.stack(), shared.ids::computing);
  }

  /** Moves on to a later time. */
  void advance(long time) {
    if (stateEnd != UNKNOWN && task.start != UNKNOWN && !isInCall()) {
      long from = Math.max(now, task.start);
      show(state, from, Math.min(stateEnd, time));
      if (stateEnd < time) {
        endState(Math.max(from, stateEnd));
        show(Extrae.IDLE, Math.max(from, stateEnd), time);
      }
    }
    tellEndsBefore(time);
    now = time;
  }

  void state(long state, long end) {
    endState(now);
    this.state = state == Extrae.NOT_CREATED ? Extrae.IDLE : state;
    stateEnd = end;
    if (state == Extrae.TRACING_OFF && first) {
      shared.sink.anomaly(ParaverAnomalies.TRACING_OFF, "the program switched the recording off");
    }
  }

  boolean isInCall() {
    return open != null && !openIsState;
  }

  /** The innermost of the timed functions that are open. */
  @Nullable Site function() {
    return functions.peek();
  }

  void enterCall(Site site, Place callers) {
    endState(now);
    enter(site, callers.stack(), now);
    openIsState = false;
  }

  /** Tells the open call's ends, which have to come before it is left. */
  private void complete(long time) {
    tellEndsBefore(time);
    Kind kind = open == null ? Kind.NOT_MPI : open.call().kind();
    if (entry == time && sends(kind)) {
      sends.tellBefore(time + 1, lane);
    }
    if (kind != Kind.NOT_MPI && (entry < time || kind.blocks() || kind.isTest())) {
      receives.tellBefore(time + 1, lane);
    }
  }

  void leave(long time) {
    complete(time);
    thread.leave(time);
    open = null;
  }

  void enterFunction(Site site) {
    endState(now);
    functions.push(site);
    left = null;
    thread.enterFunction(shared.ids.nowhere.stack(), site.id(), now);
  }

  void leaveFunction() {
    endState(now);
    left = functions.pop();
    thread.leave(now);
  }

  void sample(Place place) {
    long since = lastSample == UNKNOWN ? task.start : lastSample;
    lastSample = now;
    thread.sample(place.stack(), place.line(), now, now - since);
  }

  /** Calls that have no end stay open. */
  void finish() {
    endState(now);
    tellEndsBefore(now + 1);
    thread.finish(now);
    sends.tellBefore(Long.MAX_VALUE, NONE);
    receives.tellBefore(Long.MAX_VALUE, NONE);
  }

  private static boolean sends(Kind kind) {
    return switch (kind) {
      case SEND, ISEND, SENDRECV, ISENDRECV, START, STARTALL -> true;
      default -> false;
    };
  }

  private void show(long shown, long from, long to) {
    if (from >= to || open != null || (shown == Extrae.IDLE && isStream)) {
      return;
    }
    if (shown != Extrae.RUNNING) {
      Site region = shown == Extrae.IDLE ? null : left != null ? left : function();
      enter(shared.ids.state(shown, context(), region), shared.ids.nowhere.stack(), from);
      openIsState = true;
      return;
    }
    left = null;
    // A worker is idle outside its calls, so its work needs one, in which samples go on.
    if (!first && functions.isEmpty()) {
      open = shared.ids.state(shown, context(), null);
      openIsState = true;
      thread.enterFunction(shared.ids.nowhere.stack(), open.id(), from);
    }
  }

  private StateNames.Context context() {
    if (first && task.inBursts) {
      return StateNames.Context.BURSTS;
    } else if (!task.isTeam || isStream) {
      return StateNames.Context.ONLY_THREAD;
    }
    return left == null ? StateNames.Context.ONE_OF_A_TEAM : StateNames.Context.AFTER_ITS_PART;
  }

  private void endState(long time) {
    if (open != null && openIsState) {
      leave(time);
    }
  }

  private void enter(Site site, Stack callers, long time) {
    tellEndsBefore(time);
    thread.enter(callers, site.id(), time);
    open = site;
    entry = time;
  }

  private void tellEndsBefore(long time) {
    int in = open == null ? NONE : lane;
    sends.tellBefore(time, in);
    receives.tellBefore(time, in);
  }
}
