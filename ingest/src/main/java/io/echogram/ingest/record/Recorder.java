package io.echogram.ingest.record;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.progress.Progress;
import io.echogram.ingest.trace.Access;
import io.echogram.ingest.trace.Argument;
import io.echogram.ingest.trace.Await;
import io.echogram.ingest.trace.Collective;
import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TracePosition;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.ingest.trace.TraceSink.VariableKind;
import io.echogram.ingest.trace.WindowEvent;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Limits;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Source;
import io.echogram.schemas.Steps;
import io.echogram.schemas.anomaly.Anomaly;
import io.echogram.schemas.avro.AnomalyCount;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.Site;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.CompletingCall;
import io.echogram.schemas.rows.Layout;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The sink behind every reader: corrects clocks, keeps the trace's span, and hands on the rest. */
public final class Recorder implements TraceSink {
  /** More open calls and levels than this would outweigh the batch that carries them. */
  private static final int LARGEST_SNAPSHOT = 50_000;

  /** More would not fit one batch, so they end with their source instead of with the run. */
  private static final int LARGEST_LAST_SNAPSHOT = 200_000;

  private final TracePosition reader;
  private final Source writer;
  private final boolean clocksInDoubt;
  private final LongConsumer pace;
  private final Batcher batcher;
  private final Dictionary dictionary;
  private final Anomalies anomalies;
  private final CollectiveRows collectives;
  private final Containers containers;
  private final Ends ends;
  private final CallStacks stacks;
  private final Variables variables;
  private final Progress progress;
  private final @Nullable String step;
  private long start = Long.MAX_VALUE;
  private long watermark = Long.MIN_VALUE;
  private long latestEvent = Long.MIN_VALUE;
  private long reached = UNKNOWN;
  private long flushedReached = UNKNOWN;
  private boolean over;
  private long events;
  private long flushedEvents;
  private long flushedWatermark = Long.MIN_VALUE;

  /**
   * @param pace told of each step forward in trace time, before the event that makes it
   */
  public Recorder(
      RunOptions options, BatchSink batchSink, TracePosition reader, LongConsumer pace) {
    writer = options.writer();
    this.reader = reader;
    clocksInDoubt = options.clockOffsets().equals(RunOptions.CLOCKS_IN_DOUBT);
    this.pace = pace;
    batcher = new Batcher(options, batchSink, this::describe, this::snapshot);
    dictionary = new Dictionary(batcher, reader::position);
    anomalies = new Anomalies(reader::position);
    containers = new Containers(options, batcher, dictionary);
    ends = new Ends(batcher, dictionary);
    step = options.step();
    progress = new Progress(step, batcher::add);
    stacks = new CallStacks(batcher, dictionary, anomalies, ends, progress);
    variables = new Variables(batcher, dictionary, anomalies, progress);
    collectives = new CollectiveRows(batcher, dictionary);
  }

  /** Whether anything has been read since the last {@link #flush}. */
  boolean hasNews() {
    return events > flushedEvents || watermark > flushedWatermark || reached > flushedReached;
  }

  /** Sends what has been read since the last time, which may be nothing. */
  public void flush() {
    flushedEvents = events;
    flushedWatermark = watermark;
    flushedReached = reached;
    batcher.flush();
  }

  boolean hasSent() {
    return batcher.hasSent();
  }

  /** Ends the run. Gives false if it already had the whole trace. */
  public boolean finish() {
    progress.finish();
    for (Containers.Entry each : containers.all()) {
      if (each.named && !each.unborn && !stacks.isInCall(each)) {
        dictionary.trait(each.id, TraitKind.DESTROYED, each.lastEvent);
      }
    }
    if (writer.isOnly() || open() > LARGEST_LAST_SNAPSHOT) {
      stacks.closeAll(watermark);
      variables.closeAll(watermark);
    } else {
      // What is still open lasts until the end of the run, which only the processor will know.
      stacks.leaveOpen();
    }
    over = true;
    return batcher.finish();
  }

  private int open() {
    return stacks.openCalls() + variables.size();
  }

  long events() {
    return events;
  }

  List<AnomalyCount> anomalies() {
    return anomalies.soFar();
  }

  @Override
  public void describe(String key, String value) {
    dictionary.property(key, value);
    if (key.equals("command")) {
      containers.startedBy(value);
    } else if (key.equals("format") && step != null) {
      dictionary.property(Steps.PROPERTY, step);
    }
  }

  private void describe(EventBatch batch) {
    double read = reader.progress();
    batch.setProgress(Double.isNaN(read) ? null : read);
    batch.setEvents(events);
    batch.setStartNs(start > watermark ? 0 : start);
    batch.setWatermarkNs(start > watermark ? 0 : watermark);
    batch.setReachedNs(reached != UNKNOWN ? reached : Math.max(latestEvent, batch.getStartNs()));
    batch.setFingerprint(reader.fingerprint());
    batch.setAnomalies(anomalies.soFar());
  }

  private void snapshot() {
    if (over || open() <= LARGEST_SNAPSHOT) {
      stacks.snapshot(watermark);
      variables.snapshot(watermark);
    }
  }

  @Override
  public void span(long time) {
    checkRange(time);
    start = Math.min(start, time);
    watermark = Math.max(watermark, time);
  }

  @Override
  public void reached(long time) {
    reached = time;
  }

  @Override
  public int namedRank(String name) {
    int container = containers.add(name, "rank", NONE, 0);
    containers.declareRank(container, NONE);
    containers.get(container).unborn = true;
    containers.get(container).named = true;
    return container;
  }

  @Override
  public void started(int container, long stamp) {
    dictionary.trait(container, TraitKind.STARTED, stamp + containers.get(container).clockOffset);
  }

  /** Counts an event, and gives its corrected time. */
  private long event(Containers.Entry container, long stamp) {
    long time = stamp + container.clockOffset;
    if (time > latestEvent) {
      latestEvent = time;
      checkRange(time);
      if (!batcher.isCatchingUp()) {
        pace.accept(time);
      }
      span(time);
    } else if (time < start) {
      span(time);
    }
    if (container.unborn) {
      container.unborn = false;
      started(container.id, stamp);
    }
    container.lastEvent = Math.max(container.lastEvent, time);
    events++;
    return time;
  }

  private void checkRange(long time) {
    if (time > Limits.TIME_NS || time < -Limits.TIME_NS) {
      throw new BadInputException(
          reader.position() + ": a time beyond 126 years, which is the limit");
    }
  }

  @Override
  public int container(String name, String type, int parent, long stamp) {
    int container = containers.add(name, type, parent, stamp);
    span(stamp + containers.get(container).clockOffset);
    // Every source defines it, and it is one event of the run.
    events += writer.isFirst() ? 1 : 0;
    return container;
  }

  @Override
  public void destroy(int container, long stamp) {
    long time = event(containers.get(container), stamp);
    stacks.close(containers.get(container), time);
    variables.close(container, time);
    dictionary.trait(container, TraitKind.DESTROYED, time);
  }

  @Override
  public void rank(int container, int worldRank) {
    containers.declareRank(container, worldRank);
    progress.addRank();
  }

  @Override
  public void runsOn(int container, String node, @Nullable String cpus) {
    dictionary.trait(container, TraitKind.NODE, dictionary.text(node));
    if (cpus != null) {
      dictionary.trait(container, TraitKind.CPUS, dictionary.text(cpus));
    }
  }

  @Override
  public int lane(int container, String name) {
    return stacks.addLane(containers.get(container), name, false);
  }

  @Override
  public int worker(int container, String name) {
    return stacks.addLane(containers.get(container), name, true);
  }

  @Override
  public int ioSite(
      String function, @Nullable String source, @Nullable String caller, @Nullable String library) {
    return stacks.addSite(
        new Site(function, source, caller, null, false, library, true), MpiCall.NOT_MPI);
  }

  @Override
  public int site(
      String function,
      @Nullable String source,
      @Nullable String caller,
      @Nullable String library,
      MpiCall call) {
    return stacks.addSite(new Site(function, source, caller, null, false, library, false), call);
  }

  @Override
  public int sampledSite(
      String function, @Nullable String source, @Nullable String caller, @Nullable String library) {
    return stacks.addSite(
        new Site(function, source, caller, null, true, library, false), MpiCall.NOT_MPI);
  }

  @Override
  public void sample(int lane, @Nullable String line, long time, long blocked) {
    stacks.sample(lane, line, event(stacks.owner(lane), time), blocked);
  }

  @Override
  public void enter(int lane, int site, long time) {
    Containers.Entry owner = stacks.owner(lane);
    stacks.enter(lane, site, event(owner.rank ? owner : containers.rank(owner.id), time));
  }

  @Override
  public void leave(int lane, long time) {
    stacks.leave(lane, event(stacks.owner(lane), time));
  }

  @Override
  public void polls(int lane, int site, long start, long busy, int calls, long until) {
    Containers.Entry owner = containers.rank(stacks.owner(lane).id);
    stacks.polls(lane, site, event(owner, start), busy, calls, event(owner, until));
  }

  @Override
  public void awaiting(int lane, Supplier<List<Await>> awaits) {
    stacks.awaiting(lane, awaits);
  }

  @Override
  public @Nullable CompletingCall completing(int lane, long stamp) {
    Frame call = stacks.mpiCall(lane);
    if (call == null) {
      return null;
    }
    call.completes = true;
    return call.completing(stamp + stacks.owner(lane).clockOffset);
  }

  @Override
  public void completed(End send, @Nullable CompletingCall completing) {
    ends.completed((Ends.RecordedEnd) send, completing);
  }

  @Override
  public int depth(int lane) {
    return stacks.depth(lane);
  }

  @Override
  public End send(int container, int lane, long time) {
    Containers.Entry rank = containers.rank(container);
    return new Ends.RecordedEnd(true, rank, event(rank, time), stacks.mpiCall(lane));
  }

  @Override
  public End receive(int container, int lane, long stamp) {
    Containers.Entry rank = containers.rank(container);
    long time = event(rank, stamp);
    return ends.receive(rank, time, stacks.receivingCall(lane, time));
  }

  @Override
  public void emit(End end) {
    Ends.RecordedEnd recorded = (Ends.RecordedEnd) end;
    end.causal &= !clocksInDoubt;
    if (end.collective) {
      containers.noteCollectiveMessage();
    }
    containers.place(recorded.rank, this);
    if (!end.keyed && end.peer != NONE) {
      Containers.Entry peer = containers.rank(end.peer);
      if (recorded.send) {
        containers.place(peer, this);
        containers.route(recorded.rank, peer, this);
      }
    } else if (recorded.send) {
      containers.noRoute(recorded.rank, this);
    }
    ends.write(recorded);
  }

  @Override
  public int linkLabel(String container, String type, String value) {
    return dictionary.linkLabel(container, type, value);
  }

  @Override
  public void omitsSends(int container, String reason) {
    if (!containers.get(container).omitsSends) {
      containers.get(container).omitsSends = true;
      dictionary.trait(container, TraitKind.OMITS_SENDS, dictionary.text(reason));
    }
  }

  @Override
  public void omitsReceives(int container, String reason) {
    if (!containers.get(container).omitsReceives) {
      containers.get(container).omitsReceives = true;
      dictionary.trait(container, TraitKind.OMITS_RECEIVES, dictionary.text(reason));
    }
  }

  @Override
  public int group(String name, int[] members, long identity) {
    return dictionary.group(name, members, identity);
  }

  @Override
  public void collective(Collective call) {
    Containers.Entry rank = containers.rank(call.container());
    long end = event(rank, call.end());
    collectives.write(call, rank, call.blocking() ? stacks.mpiCall(call.lane()) : null, end);
    if (collectives.exchange(call) != MpiCall.Exchange.MANAGEMENT) {
      containers.noRoute(call.operation(), this);
    }
    if (call.root() >= 0 && call.root() != call.container()) {
      // A prediction sends the data of gathers and scatters along these.
      Containers.Entry root = containers.rank(call.root());
      boolean gathers = collectives.exchange(call) == MpiCall.Exchange.TO_ROOT;
      containers.place(rank, this);
      containers.place(root, this);
      containers.route(gathers ? rank : root, gathers ? root : rank, this);
    }
  }

  @Override
  public void arguments(
      int container,
      int site,
      int communicator,
      long ordinal,
      long stamp,
      List<Argument> arguments) {
    long time = stamp + containers.get(container).clockOffset;
    arguments.forEach(
        each -> collectives.write(container, site, communicator, ordinal, time, each));
  }

  @Override
  public void fault(
      int container, long stamp, String kind, int site, int otherSite, @Nullable String text) {
    long[] row = {
      container,
      stamp + containers.get(container).clockOffset,
      dictionary.text(kind),
      site,
      otherSite,
      dictionary.text(text)
    };
    batcher.add(Layout.FAULTS, container, row);
  }

  @Override
  public void onWindow(
      int container, long stamp, long number, WindowEvent event, long from, long to) {
    long[] row = {
      container,
      stamp + containers.get(container).clockOffset,
      number,
      event.window(),
      event.site(),
      event.inCall(),
      event.event().ordinal(),
      event.epoch().ordinal(),
      event.epochNumber(),
      event.target(),
      dictionary.text(event.reduction()),
      dictionary.text(event.type()),
      event.displacement(),
      from,
      to
    };
    batcher.add(Layout.WINDOWS, container, row);
  }

  @Override
  public void access(int container, Access access, long time) {
    boolean reads = access.kind() == Access.Kind.READ;
    boolean writes = access.kind() == Access.Kind.WRITE;
    long[] row = {
      container,
      access.site(),
      dictionary.file(access.file()),
      event(containers.rank(container), time),
      reads ? access.calls() : 0,
      reads ? access.bytes() : 0,
      writes ? access.calls() : 0,
      writes ? access.bytes() : 0,
      access.busy()
    };
    batcher.add(Layout.ACCESSES, container, row);
  }

  @Override
  public void transfer(int origin, int target, String kind, long bytes, long time) {
    long[] row = {
      origin, target, dictionary.text(kind), event(containers.rank(origin), time), bytes
    };
    batcher.add(Layout.TRANSFERS, origin, row);
  }

  @Override
  public int variable(String name, String unit, VariableKind kind) {
    return variables.add(name, unit, kind);
  }

  @Override
  public void reading(int container, int lane, int variable, long time, double value) {
    variables.reading(container, lane, variable, event(containers.get(container), time), value);
  }

  @Override
  public void mark(int container, String type, String value, long stamp) {
    long time = event(containers.get(container), stamp);
    long[] row = {container, dictionary.text(type), dictionary.text(value), time};
    batcher.add(Layout.MARKS, container, row);
  }

  @Override
  public void anomaly(Anomaly kind, String detail) {
    anomalies.count(kind, detail);
  }

  @Override
  public void anomaly(Anomaly kind, String position, String detail) {
    anomalies.count(kind, position, detail);
  }

  @Override
  public void anomalies(Anomaly kind, long times, String detail) {
    if (times > 0) {
      AnomalyCount count = anomalies.count(kind, detail);
      count.setCount(count.getCount() + times - 1);
    }
  }
}
