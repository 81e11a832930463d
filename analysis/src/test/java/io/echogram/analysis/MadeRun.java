package io.echogram.analysis;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.match.Batches;
import io.echogram.analysis.match.Collectives;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Page;
import io.echogram.analysis.run.RunNaming;
import io.echogram.analysis.run.RunShard;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.SharedResults;
import io.echogram.analysis.run.Span;
import io.echogram.schemas.Callers;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Pages;
import io.echogram.schemas.TraceFormats;
import io.echogram.schemas.avro.Container;
import io.echogram.schemas.avro.Definitions;
import io.echogram.schemas.avro.Group;
import io.echogram.schemas.avro.Lane;
import io.echogram.schemas.avro.Phase;
import io.echogram.schemas.avro.Property;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.Site;
import io.echogram.schemas.avro.Trait;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.CompletingCall;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Layout.End;
import io.echogram.schemas.rows.Packed;
import io.echogram.schemas.rows.Packing;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.TimeCategory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A made-up run of ranks r0, r1 and so on, on one communicator. Its rows go through the real
 * matching, and are kept in memory. Times are nanoseconds.
 */
public final class MadeRun implements Collectives.Membership {
  private final Definitions page = Pages.empty();
  private final Catalog names = new Catalog();
  private final Map<Fact, Rows> facts = new EnumMap<>(Fact.class);
  private final List<long[]> ends = new ArrayList<>();
  private final int ranks;
  private long calls;
  private long last;

  public MadeRun(int ranks) {
    this.ranks = ranks;
    page.getProperties().add(new Property("format", TraceFormats.COLLECTOR));
    for (int rank = 0; rank < ranks; rank++) {
      page.getContainers().add(new Container("r" + rank, "process", NONE, 0L, 0L));
      page.getTraits().add(new Trait(rank, TraitKind.RANK, (long) rank));
      page.getLanes().add(new Lane(rank, "main", false));
    }
    page.getGroups().add(new Group(0, "world", IntStream.range(0, ranks).boxed().toList(), 0L));
    Stream.of(Fact.values()).forEach(fact -> facts.put(fact, new Rows(fact.width())));
  }

  public MadeRun call(int rank, String function, long start, long end) {
    long flags = MpiCall.of(function).isMpi() ? Layout.Call.MPI : 0;
    TimeCategory category =
        TimeCategory.of(page.getSites().get(site(function)), MpiCall.of(function).name());
    facts
        .get(Fact.CALLS)
        .add(
            rank,
            rank,
            site(function),
            start,
            end,
            flags,
            NONE,
            0,
            CallRow.callersWith(Callers.TOP, category, TimeCategory.USEFUL));
    last = Math.max(last, end);
    return this;
  }

  public MadeRun collective(int rank, String operation, int root, long start, long end) {
    MpiCall.Exchange exchange = MpiCall.of(operation).exchange();
    long synchronising = exchange == MpiCall.Exchange.ALL ? 1 : 0;
    long[] row = {
      rank, 0, id(page.getTexts(), operation), start, end, root, 8, 8, 0, synchronising, 1
    };
    row = Arrays.copyOf(row, Layout.Collective.WIDTH);
    CompletingCall.write(
        new CompletingCall(site(operation), Callers.TOP, start, 0, end, false, null),
        row,
        Layout.Collective.COMPLETING);
    facts.get(Fact.COLLECTIVES).add(row);
    return call(rank, operation, start, end);
  }

  /** A blocking send. For the flags, see {@link EndFlags}. */
  public MadeRun send(int rank, int to, int flags, long start, long end) {
    long[] send = end(End.SEND, rank, to, start, "MPI_Send", start);
    send[End.READY] = end;
    send[End.FLAGS] = End.BLOCKING;
    send[End.END_FLAGS] = flags;
    return call(rank, "MPI_Send", start, end);
  }

  public MadeRun receive(int rank, int from, int flags, long start, long end) {
    long[] receive = end(End.RECEIVE, from, rank, end, "MPI_Recv", start);
    receive[End.READY] = start;
    receive[End.CALL] = ++calls;
    receive[End.END_FLAGS] = flags;
    return call(rank, "MPI_Recv", start, end);
  }

  /** Gives the latest send or receive a size other than 8 bytes. */
  public MadeRun sized(long bytes) {
    ends.get(ends.size() - 1)[End.BYTES] = bytes;
    return this;
  }

  /** Ends the run. */
  public RunView view() {
    names.add(page);
    Batches batches = new Batches(Integer.MAX_VALUE);
    batches.add(ends, true);
    joinCollectives(batches);
    facts.put(Fact.MESSAGES, batches.messages);
    facts.put(Fact.WAITS, batches.found.certain());

    RunState state = new RunState();
    state.setRun("made");
    state.setSource("made");
    state.setPhase(Phase.DONE);
    state.setWatermarkNs(last);
    state.setMessages(batches.messages.size());
    state.setDefinitionPages(1);
    state.setExpectedSources(1);
    state.setAnomalies(List.of());
    state.setSources(List.of());
    List<RunView.Part> parts = List.of(new RunView.Part(0, new Shard(state, page, facts), state));
    return new RunView(parts, new RunNaming(parts.get(0), parts, true), 0, new SharedResults());
  }

  @Override
  public int[] members(int communicator) {
    return IntStream.range(0, ranks).toArray();
  }

  @Override
  public boolean isMember(int communicator, int rank) {
    return true;
  }

  @Override
  public boolean isInWorld(int rank) {
    return true;
  }

  @Override
  public int worldSize(long time) {
    return ranks;
  }

  @Override
  public MpiCall call(int operation) {
    return names.operation(operation);
  }

  /** Each call is a batch of its own, so that all that is carried between batches is used. */
  private void joinCollectives(Batches batches) {
    Rows all = facts.get(Fact.COLLECTIVES);
    Rows open = new Rows(Collectives.OPEN_WIDTH);
    for (int row = 0; row < all.size(); row++) {
      Rows batch = new Rows(all.width());
      batch.add(all, row);
      Collectives joined = new Collectives(open, this, batches, batches.found);
      joined.add(batch);
      open = joined.close(last, 1, row == all.size() - 1);
      facts.get(Fact.MEETINGS).addAll(joined.meetings());
    }
  }

  private long[] end(int kind, int sender, int receiver, long time, String function, long entry) {
    long[] end = Batches.end(kind, sender, receiver, 0, time);
    end[End.SITE] = site(function);
    end[End.CALLERS] = Callers.TOP;
    end[End.CALL_ENTRY] = entry;
    end[End.BYTES] = 8;
    ends.add(end);
    return end;
  }

  private int site(String function) {
    return id(page.getSites(), new Site(function, null, null, null, false, null, false));
  }

  private static <T> int id(List<T> known, T thing) {
    if (!known.contains(thing)) {
      known.add(thing);
    }
    return known.indexOf(thing);
  }

  /** It keeps no cells, so each query measures the facts. */
  private record Shard(RunState ended, Definitions page, Map<Fact, Rows> facts)
      implements RunShard {
    @Override
    public Optional<RunState> state() {
      return Optional.of(ended);
    }

    @Override
    public Definitions definitions(int number) {
      return page;
    }

    @Override
    public List<Page> pages(Fact fact) {
      Rows rows = facts.get(fact);
      Span span = Span.of(fact, rows);
      return rows.isEmpty()
          ? List.of()
          : List.of(
              new Page(
                  span.first(),
                  span.last(),
                  1,
                  () -> new Packed(Packing.pack(rows, 0, rows.size()), 0)));
    }

    @Override
    public List<Page> pages(Measure measure) {
      return List.of();
    }

    @Override
    public boolean keeps(Measure measure) {
      return false;
    }

    @Override
    public void provisional(Fact fact, RunState state, Consumer<Rows> visitor) {}
  }
}
