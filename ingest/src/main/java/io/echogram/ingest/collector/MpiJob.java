package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.StartOrder;
import io.echogram.ingest.preload.Symbols;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.TraceFormats;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.TimeCategory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the ranks of a recorded job share: their containers, sites and communicators. */
public final class MpiJob {
  /** Gives {@link End#bufferedBelow} for a send between two containers. */
  public interface Buffering {
    long below(int sender, int receiver);
  }

  /** Names a job's addresses. */
  public interface Locator {
    Symbols.Place of(RecordedSite site);

    /** The functions that have an instruction, as {@link Symbols#at} gives them. */
    default List<Symbols.Place> at(RecordedModule module, long address) {
      return List.of(Symbols.Place.UNKNOWN);
    }
  }

  /**
   * @param id NONE for a name that is no place
   * @param above its callers, if they are known
   * @param python the innermost of them that is Python's
   */
  record Site(
      int id,
      MpiCall call,
      String name,
      RecordedSite recorded,
      @Nullable NamedStack above,
      @Nullable Frame python) {}

  private record Named(
      String function,
      @Nullable String source,
      @Nullable String caller,
      @Nullable String library) {}

  final TraceSink sink;
  final Buffering buffering;
  final StackNames names;
  final StartOrder.Room room = new StartOrder.Room();
  private final IntUnaryOperator containers;
  private final Locator places;
  private final Map<RecordedSite, Site> recorded = new HashMap<>();
  private final Map<Named, Integer> sites = new HashMap<>();
  private final Map<Integer, Named> polls = new HashMap<>();
  private final Map<Long, MpiGroup> groups = new HashMap<>();
  private boolean checked;

  /**
   * @param containers gives that of a world rank, or NONE
   */
  public MpiJob(TraceSink sink, IntUnaryOperator containers, Locator places, Buffering buffering) {
    this.sink = sink;
    this.containers = containers;
    this.places = places;
    this.buffering = buffering;
    names = new StackNames(sink, places);
  }

  int container(int worldRank) {
    return containers.applyAsInt(worldRank);
  }

  void noteChecks() {
    if (!checked) {
      checked = true;
      sink.describe(TraceFormats.CHECKED, "yes");
    }
  }

  Site site(RecordedSite site) {
    if (site.sort() == RecordedSite.NAME) {
      return new Site(Values.NONE, MpiCall.NOT_MPI, site.name(), site, null, null);
    }
    return recorded.computeIfAbsent(site, first -> site(site, name(site), null, null));
  }

  /** A site with the stack above it. A call then has the innermost line of the user's own code. */
  Site site(Site plain, Frame frame, @Nullable Frame python) {
    RecordedSite site = plain.recorded;
    NamedStack above = names.of(frame.callingAt(site), python).withoutRuntime();
    if (site.sort() == RecordedSite.FUNCTION
        || site.sort() == RecordedSite.BLOCK
        || site.name().equals(TimeCategory.REGION_END)) {
      return new Site(plain.id, plain.call, plain.name, site, above, python);
    }
    String function =
        site.name().isEmpty() ? Objects.requireNonNullElse(above.function(), "?") : site.name();
    return site(
        site,
        new Named(function, above.source(), above.function(), above.library()),
        above,
        python);
  }

  /** The waiting after a poll. To MPI's rules it is a part of that poll. */
  Site between(Site poll) throws Damage {
    Named at = polls.get(poll.id);
    if (at == null) {
      throw Damage.unreadable(poll.name + " is counted as a poll");
    }
    int id =
        sites.computeIfAbsent(
            new Named(TimeCategory.BETWEEN_POLLS, at.source, at.caller, at.library),
            named ->
                sink.site(named.function, named.source, named.caller, named.library, poll.call));
    return new Site(
        id, poll.call, TimeCategory.BETWEEN_POLLS, poll.recorded, poll.above, poll.python);
  }

  MpiGroup group(RecordView record) throws Damage {
    MpiGroup group = groups.get(MpiGroup.identity(record));
    if (group == null) {
      group = new MpiGroup(this, record);
      groups.put(MpiGroup.identity(record), group);
    }
    return group;
  }

  private Site site(
      RecordedSite site, Named named, @Nullable NamedStack above, @Nullable Frame python) {
    MpiCall call =
        site.sort() == RecordedSite.MPI_CALL ? MpiCall.of(named.function) : MpiCall.NOT_MPI;
    int id =
        sites.computeIfAbsent(
            named,
            first ->
                site.sort() == RecordedSite.FILE_CALL
                    ? sink.ioSite(named.function, named.source, named.caller, named.library)
                    : sink.site(named.function, named.source, named.caller, named.library, call));
    if (call.kind().isPoll()) {
      polls.put(id, named);
    }
    return new Site(id, call, named.function, site, above, python);
  }

  private Named name(RecordedSite site) {
    Symbols.Place place = places.of(site);
    if (site.sort() != RecordedSite.FUNCTION) {
      // The place of a crash has no name of its own.
      return new Named(
          site.name().isEmpty() ? Objects.requireNonNullElse(place.function(), "?") : site.name(),
          place.source(),
          place.function(),
          null);
    }
    String module = site.module().substring(site.module().lastIndexOf('/') + 1);
    return new Named(
        Objects.requireNonNullElse(
            place.function(), module + "+0x" + Long.toHexString(site.address())),
        place.source(),
        null,
        null);
  }
}
