package io.echogram.ingest.trace;

import io.echogram.schemas.MpiCall;
import io.echogram.schemas.anomaly.Anomaly;
import io.echogram.schemas.rows.CompletingCall;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The few events that every format is turned into. Times are integer nanoseconds, and a lane's
 * events come in the order they happened. Each method that defines something returns its id; ids
 * count from 0 for each kind of thing. Absent ids are {@code Values.NONE}, and unknown times and
 * sizes {@code Values.UNKNOWN}. Past a limit, a method throws {@code BadInputException}.
 */
public interface TraceSink {
  /** What the readings of a variable mean. */
  enum VariableKind {
    /** The value holds until the next reading, as a Paje variable does. */
    LEVEL,
    /** A hardware counter's total since its start. */
    ACCUMULATED,
    /** A hardware counter's increase since its previous reading. */
    INCREMENT,
    /** Either a level or a total, so it is kept as both. */
    READING
  }

  /** One fact about the trace. The keys {@code format} and {@code creator} come first. */
  void describe(String key, String value);

  /** Widens the trace's span to hold a time at which nothing else is reported. */
  void span(long time);

  /** Says that every rank has been reported up to a time. Otherwise that is the latest event's. */
  void reached(long time);

  /** A rank that the trace only names. It exists from its first event on. */
  int namedRank(String name);

  /** A Paje container, an OTF process, an OTF2 location group, or a host that holds them. */
  int container(String name, String type, int parent, long time);

  /** Says when a container's events begin, if that is not when it was created. */
  void started(int container, long time);

  /** Ends a container, and with it its open calls and its variables. */
  void destroy(int container, long time);

  /** Says that a container is this MPI rank. One that calls or communicates is a rank anyway. */
  void rank(int container, int worldRank);

  /**
   * Says where a rank of a real job runs.
   *
   * @param cpus the processors that it may use, as in "0-3,8"; null if that is not known
   */
  void runsOn(int container, String node, @Nullable String cpus);

  /** A call stack of a container: a thread, or a Paje state type. */
  int lane(int container, String name);

  /** A further thread of a rank. All its work is in calls, so it is idle outside them. */
  int worker(int container, String name);

  /**
   * A function, as called from one source position ({@code FILE:LINE}) if known. MPI's are
   * recognised by name. A reader keeps the id and does not ask twice.
   */
  default int site(String function, @Nullable String source) {
    return site(function, source, null, null, MpiCall.of(function));
  }

  /**
   * @param caller the function whose text has the call, where the trace has no frame for that
   * @param library if the call is made in a library, what the program called at {@code source}, as
   *     in "VecNorm of libpetsc.so.3"
   * @param call what it is to MPI, whatever its name
   */
  int site(
      String function,
      @Nullable String source,
      @Nullable String caller,
      @Nullable String library,
      MpiCall call);

  /**
   * A function that is known from call stacks, whose calls are not counted.
   *
   * @param source where it begins; for a library's, the program's line that leads to it
   * @param caller only for a function of a language's runtime, such as memcpy, sin or nanosleep:
   *     the innermost function above it that is none. Causes and fixes name that one
   * @param library as for {@link #site}
   */
  int sampledSite(
      String function, @Nullable String source, @Nullable String caller, @Nullable String library);

  /**
   * Counts a look at the lane's stack, which is as its open calls have it.
   *
   * @param line {@code FILE:LINE} in the innermost function, if known
   * @param blocked how long it was blocked there; 0 if it was running
   */
  void sample(int lane, @Nullable String line, long time, long blocked);

  /** A call of POSIX I/O. Its name cannot tell that, since a program may have its own "read". */
  int ioSite(
      String function, @Nullable String source, @Nullable String caller, @Nullable String library);

  void enter(int lane, int site, long time);

  /** Leaves the innermost call; with none open, counts an anomaly. */
  void leave(int lane, long time);

  /**
   * Calls that found nothing, of which only the count and the summed time are known.
   *
   * @param start where to put them, as one call of that length
   * @param until when the last of them returned
   */
  void polls(int lane, int site, long start, long busy, int calls, long until);

  /** Says how to learn what a lane's MPI call waits for. The supplier must not use the sink. */
  void awaiting(int lane, Supplier<List<Await>> awaits);

  /** The lane's MPI call so far, which completes something now; null if it is in none. */
  @Nullable CompletingCall completing(int lane, long time);

  /**
   * Tells where an {@link End#awaited} send was completed, if anywhere: once, before or after its
   * emit.
   */
  void completed(End send, @Nullable CompletingCall completing);

  /** The number of calls open on a lane. */
  int depth(int lane);

  /** Starts a send, noting the MPI call open on {@code lane}, which may be NONE. */
  End send(int container, int lane, long time);

  /**
   * Starts a receive, noting the MPI call open on {@code lane}, or else the one that it has just
   * left at this very time.
   */
  End receive(int container, int lane, long time);

  /**
   * Passes an end on, at once or any time later. Ends of one channel pair in the order emitted. A
   * cancelled send is never emitted.
   */
  void emit(End end);

  /** The container, type and value of Paje links, kept for export. Do not ask twice. */
  int linkLabel(String container, String type, String value);

  /** The recorder leaves out some of this container's sends; shown beside unmatched receives. */
  void omitsSends(int container, String reason);

  /** The recorder leaves out some of this container's receives; shown beside unmatched sends. */
  void omitsReceives(int container, String reason);

  /** A communicator or another named group of containers. */
  default int group(String name, int[] members) {
    return group(name, members, 0);
  }

  /** A group that other sources define too, in any order, under the same identity. */
  int group(String name, int[] members, long identity);

  /** A finished collective call. */
  void collective(Collective call);

  /**
   * A collective call that a checked rank enters, which may never finish.
   *
   * @param ordinal how many the rank has begun on the communicator before
   */
  void arguments(
      int container, int site, int communicator, long ordinal, long time, List<Argument> arguments);

  /**
   * Something wrong that was seen within one rank.
   *
   * @see io.echogram.schemas.rows.FaultRow
   */
  void fault(int container, long time, String kind, int site, int otherSite, @Nullable String text);

  /**
   * What a checked rank does on a window, and with which bytes.
   *
   * @param number counts the rank's calls of this method
   */
  void onWindow(int container, long time, long number, WindowEvent event, long from, long to);

  /** Tells the file and the bytes of calls that have returned by a time. */
  void access(int container, Access access, long time);

  /** A one-sided transfer; {@code kind} is {@code put}, {@code get} or {@code atomic}. */
  void transfer(int origin, int target, String kind, long bytes, long time);

  int variable(String name, String unit, VariableKind kind);

  /** A variable's value. A counter has one series per lane; a Paje variable's lane is NONE. */
  void reading(int container, int lane, int variable, long time, double value);

  /** A Paje event without duration. */
  void mark(int container, String type, String value, long time);

  /** Counts an anomaly. The first of a kind keeps its detail and the reader's position. */
  void anomaly(Anomaly kind, String detail);

  /** Counts an anomaly found at a position other than the reader's. */
  void anomaly(Anomaly kind, String position, String detail);

  /** Counts an anomaly so many times, which may be none. */
  default void anomalies(Anomaly kind, long times, String detail) {
    for (long i = 0; i < times; i++) {
      anomaly(kind, detail);
    }
  }
}
