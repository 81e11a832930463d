package io.echogram.ingest.paraver;

import static io.echogram.schemas.Values.NONE;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import io.echogram.ingest.archive.Allowance;
import io.echogram.ingest.trace.Collective;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.anomaly.ArchiveAnomalies;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A trace's communicators, and the collectives on them. Only the root's call says that it is the
 * root, so a collective is told when all members have left it.
 */
final class Collectives {
  private record Key(int application, long id) {}

  private static final class Instance {
    final List<Collective> calls = new ArrayList<>();
    int root = NONE;
  }

  /** Where a chopped trace begins, its members may have made different numbers of calls. */
  static final class Communicator {
    private final String name;
    private final List<Task> members;

    /** By container: how many of its calls count, or -1 until the members are in step. */
    private final IntIntHashMap calls = new IntIntHashMap(1);

    private final LongObjectHashMap<Instance> open = new LongObjectHashMap<>(1);
    private long told;
    private int group = NONE;
    private int inside;
    private int known;
    private boolean wasQuiet;

    private Communicator(String name, List<Task> members) {
      this.name = name;
      this.members = members;
      members.forEach(task -> calls.put(task.container, -1));
    }

    /** Whether, at some moment so far, no member was in one of its collectives. */
    private boolean wasQuiet() {
      while (known < members.size() && members.get(known).hasCalled) {
        known++;
      }
      return wasQuiet |= known == members.size() && inside == 0;
    }
  }

  private static final int MOST_HELD = 400_000;
  private static final int MEMBER_BYTES = 32;

  private final Map<Key, Communicator> communicators = new LinkedHashMap<>();
  private final Allowance allowance;
  private final TraceSink sink;
  private boolean chopped;
  private boolean fromTheStart;
  private int held;
  private long leftOut;

  Collectives(Allowance allowance, TraceSink sink) {
    this.allowance = allowance;
    this.sink = sink;
  }

  void define(int application, long id, String name, List<Task> members) {
    allowance.spend((long) MEMBER_BYTES * (members.size() + MEMBER_BYTES));
    communicators.putIfAbsent(new Key(application, id), new Communicator(name, members));
  }

  /** None if there is no such communicator. */
  List<Task> members(int application, long id) {
    Communicator communicator = communicators.get(new Key(application, id));
    return communicator == null ? List.of() : communicator.members;
  }

  void chopped() {
    chopped = true;
  }

  /** Says that the trace holds the start of MPI, and so all collectives up to its end. */
  void fromTheStart() {
    fromTheStart = true;
  }

  /** Gives what to {@link #leave}, or null if the call is not counted. */
  @Nullable Communicator enter(Task task, long id, MpiCall call) {
    Communicator on = communicators.get(new Key(task.application, id));
    if (on == null || !on.calls.containsKey(task.container)) {
      sink.anomaly(
          ArchiveAnomalies.UNDEFINED_REFERENCE,
          "the header defines no communicator " + id + " with this task in it");
      return null;
    }
    // After a quiet moment, the next call in which each needs all is the same one for all.
    if (on.calls.get(task.container) < 0
        && (!chopped
            || fromTheStart
            || (on.wasQuiet() && call.exchange() == MpiCall.Exchange.ALL))) {
      on.calls.put(task.container, 0);
    }
    on.inside++;
    if (on.group == NONE) {
      on.group =
          sink.group(on.name, on.members.stream().mapToInt(each -> each.container).toArray());
    }
    return on;
  }

  static int group(Communicator on) {
    return on.group;
  }

  /**
   * @param call with its own container as the root if it is that; null if the cutter has ended it
   */
  void leave(Communicator on, Task task, @Nullable Collective call) {
    on.inside--;
    int ordinal = on.calls.get(task.container);
    if (ordinal < 0 || call == null) {
      leftOut++;
      return;
    }
    on.calls.addTo(task.container, 1);
    if (ordinal < on.told) {
      sink.collective(call);
      return;
    }
    Instance instance = on.open.get(ordinal);
    if (instance == null) {
      instance = new Instance();
      on.open.put(ordinal, instance);
    }
    instance.calls.add(call);
    instance.root = call.root() == NONE ? instance.root : call.root();
    held++;
    if (instance.calls.size() == on.calls.size() || held > MOST_HELD) {
      tell(Objects.requireNonNull(on.open.remove(on.told++)));
    }
  }

  /**
   * @param whole false if the calls that a collective lacks may be beyond the trace's end
   */
  void finish(boolean whole) {
    for (Communicator on : communicators.values()) {
      for (Instance instance; (instance = on.open.remove(on.told++)) != null; ) {
        if (whole && !chopped) {
          tell(instance);
        } else {
          leftOut += instance.calls.size();
        }
      }
    }
    sink.anomalies(
        ArchiveAnomalies.UNFINISHED_COLLECTIVE,
        leftOut,
        "the call is so near an edge of the trace that its partners are not known");
  }

  private void tell(Instance instance) {
    held -= instance.calls.size();
    for (Collective call : instance.calls) {
      sink.collective(
          new Collective(
              call.container(),
              NONE,
              call.communicator(),
              call.operation(),
              instance.root,
              call.start(),
              call.end(),
              call.sentBytes(),
              call.receivedBytes(),
              true,
              call.completing(),
              true));
    }
  }
}
