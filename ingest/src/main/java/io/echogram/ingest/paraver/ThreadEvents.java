package io.echogram.ingest.paraver;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.paraver.Extrae.Meaning;
import io.echogram.ingest.paraver.Ids.EventType;
import io.echogram.ingest.paraver.Ids.Place;
import io.echogram.ingest.paraver.Ids.Site;
import io.echogram.ingest.trace.Collective;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.anomaly.ArchiveAnomalies;
import io.echogram.schemas.anomaly.ParaverAnomalies;
import io.echogram.schemas.anomaly.TraceAnomalies;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes calls of one thread's events. The events that describe a call follow the one that begins
 * it, at the same time but maybe on later lines, so a call is entered when no more can come.
 */
final class ThreadEvents {
  final Task task;
  final ThreadCalls calls;

  private final Shared shared;
  private final TraceSink sink;
  private final Ids ids;
  private final Levels callers = new Levels();
  private final Levels sample = new Levels();
  private final FileCall file = new FileCall();

  /** The event that has begun a call which is not entered yet. */
  private @Nullable EventType begun;

  private long begunValue;
  private @Nullable EventType lines;
  private long line;
  private long communicator = UNKNOWN;
  private long sent = UNKNOWN;
  private long received = UNKNOWN;
  private boolean root;

  private Collectives.@Nullable Communicator on;

  /** The call that is open. */
  private @Nullable Site site;

  private boolean inMpi;
  private long entry;

  ThreadEvents(Shared shared, Task task, ThreadCalls calls) {
    this.shared = shared;
    this.task = task;
    sink = shared.sink;
    ids = shared.ids;
    this.calls = calls;
  }

  /** Moves on to the time of the next record, which is not earlier. */
  void at(long time) {
    if (time > calls.now) {
      settle();
      calls.advance(time);
    }
  }

  void event(long number, long value) {
    EventType type = ids.type(number);
    switch (type.meaning) {
      case MPI_CALL -> mpi(type, value);
      case IO_CALL -> io(type, value);
      case DESCRIPTOR -> file.descriptor = inMpi ? file.descriptor : value;
      case FILE_BYTES -> file.bytes = (inMpi && file.bytes != UNKNOWN) ? file.bytes : size(value);
      case FILE_NAME -> file.name = ids.label(type, value);
      case FUNCTION -> function(type, value);
      case FUNCTION_LINE -> {
        lines = value == 0 ? null : type;
        line = value;
      }
      case SENT_BYTES -> sent = size(value);
      case RECEIVED_BYTES -> received = size(value);
      case IS_ROOT -> root = value != 0;
      case COMMUNICATOR -> communicator = value;
      case CALLER -> callers.addFunction(number, value);
      case CALLER_LINE -> callers.addLine(number, value);
      case SAMPLE -> sample.addFunction(number, value);
      case SAMPLE_LINE -> sample.addLine(number, value);
      case COUNTER -> read(type, value);
      case USERS -> {
        String label = ids.label(type, value);
        if (label == null) {
          read(type, value);
        } else {
          sink.mark(task.container, type.name, label, calls.now);
        }
      }
      case TRACING_MODE -> {
        task.inBursts = value == Extrae.BURST_MODE;
        if (task.inBursts) {
          sink.anomaly(ParaverAnomalies.BURSTS_ONLY, "the task was recorded in burst mode");
        }
      }
      case APPLICATION -> {}
      case UNUSED -> ids.skip(type);
    }
  }

  /** Enters the call that has begun, if one has, and tells the sample. */
  void settle() {
    if (!sample.isEmpty()) {
      calls.sample(ids.place(sample, calls.function()));
      sample.clear();
    }
    EventType type = begun;
    if (type != null && type.meaning == Meaning.FUNCTION) {
      calls.enterFunction(ids.function(type, begunValue, lines, lines == null ? 0 : line));
    } else if (type != null) {
      Place place = ids.place(callers, calls.function());
      site = ids.call(type, begunValue, place);
      entry = calls.now;
      calls.enterCall(site, place);
      enterCollective(site.call());
      task.hasCalled |= inMpi;
    }
    begun = lines = null;
    callers.clear();
  }

  /** A value replaces the one before it, so a call also ends where the next one begins. */
  private void mpi(EventType type, long value) {
    if (begun != null) {
      settle();
    }
    if (calls.isInCall()) {
      leaveCall();
    } else if (value == 0) {
      leftUnentered("an MPI call");
      task.hasCalled = true;
    }
    if (value != 0) {
      begin(type, value);
    }
  }

  /** What MPI reads and writes belongs to its own call. */
  private void io(EventType type, long value) {
    if (inMpi) {
      return;
    }
    if (begun != null) {
      settle();
    }
    if (calls.isInCall()) {
      leaveCall();
    }
    if (value != 0) {
      begin(type, value);
    }
  }

  private void begin(EventType type, long value) {
    begun = type;
    begunValue = value;
    inMpi = type.meaning == Meaning.MPI_CALL;
    communicator = sent = received = UNKNOWN;
    root = false;
    file.clear();
  }

  private void function(EventType type, long value) {
    if (begun != null) {
      settle();
    }
    if (calls.isInCall()) {
      // Only the cutter's last events may come in any order; else MPI has called the program back.
      if (value == 0 && isAtTheCut()) {
        leaveCall();
      } else {
        ids.skip(type);
        return;
      }
    }
    if (value != 0) {
      begun = type;
      begunValue = value;
    } else if (calls.function() != null) {
      calls.leaveFunction();
    } else {
      leftUnentered("a function");
    }
  }

  private void enterCollective(MpiCall call) {
    if (call.name().startsWith("MPI_Init")) {
      shared.collectives.fromTheStart();
    }
    if (call.kind() == MpiCall.Kind.COLLECTIVE && communicator != UNKNOWN) {
      on = shared.collectives.enter(task, communicator, call);
    } else if (call.exchange() != MpiCall.Exchange.NONE
        && call.exchange() != MpiCall.Exchange.MANAGEMENT) {
      sink.anomaly(
          ArchiveAnomalies.UNFINISHED_COLLECTIVE,
          "the trace does not tell %s of %s"
              .formatted(communicator == UNKNOWN ? "the communicator" : "the end", call.name()));
    }
  }

  private void leaveCall() {
    Site call = Objects.requireNonNull(site);
    Collectives.Communicator left = on;
    if (left != null) {
      on = null;
      shared.collectives.leave(left, task, isAtTheCut() ? null : collective(left, call));
    }
    calls.leave(calls.now);
    if (!inMpi || call.call().isOnFile()) {
      file.tell(call, task, entry, calls.now, sink);
    }
    inMpi = false;
  }

  private Collective collective(Collectives.Communicator left, Site call) {
    return new Collective(
        task.container,
        NONE,
        Collectives.group(left),
        call.call().name(),
        root ? task.container : NONE,
        entry,
        calls.now,
        sent,
        received,
        true,
        sink.completing(calls.lane, calls.now),
        true);
  }

  private boolean isAtTheCut() {
    return shared.chopped && calls.now >= shared.end;
  }

  private void leftUnentered(String what) {
    if (!shared.chopped) {
      sink.anomaly(TraceAnomalies.LEAVE_WITHOUT_ENTER, what + " ends that has not begun");
    }
  }

  private void read(EventType type, long value) {
    sink.reading(task.container, calls.lane, ids.variable(type), calls.now, (double) value);
  }

  static long size(long bytes) {
    return bytes < 0 || bytes >= 1e18 ? UNKNOWN : bytes;
  }
}
