package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.StartOrder;
import io.echogram.ingest.preload.Symbols;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.TraceFormats;
import io.echogram.schemas.Values;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the ranks of a recorded job share: their containers, sites and communicators. */
public final class MpiJob {
  /** Gives {@link End#bufferedBelow} for a send between two containers. */
  public interface Buffering {
    long below(int sender, int receiver);
  }

  /**
   * @param id NONE for a name that is no place
   */
  record Site(int id, MpiCall call, String name) {}

  private record Named(String function, @Nullable String source, @Nullable String caller) {}

  final TraceSink sink;
  final Buffering buffering;
  final StartOrder.Room room = new StartOrder.Room();
  private final IntUnaryOperator containers;
  private final Function<RecordedSite, Symbols.Place> places;
  private final Map<RecordedSite, Site> recorded = new HashMap<>();
  private final Map<Named, Site> sites = new HashMap<>();
  private final Map<Long, MpiGroup> groups = new HashMap<>();
  private boolean checked;

  /**
   * @param containers gives that of a world rank, or NONE
   */
  public MpiJob(
      TraceSink sink,
      IntUnaryOperator containers,
      Function<RecordedSite, Symbols.Place> places,
      Buffering buffering) {
    this.sink = sink;
    this.containers = containers;
    this.places = places;
    this.buffering = buffering;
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
      return new Site(Values.NONE, MpiCall.NOT_MPI, site.name());
    }
    return recorded.computeIfAbsent(
        site,
        first ->
            sites.computeIfAbsent(
                name(site),
                named -> {
                  MpiCall call =
                      site.sort() == RecordedSite.MPI_CALL
                          ? MpiCall.of(named.function)
                          : MpiCall.NOT_MPI;
                  return new Site(
                      sink.site(named.function, named.source, named.caller, null, call),
                      call,
                      named.function);
                }));
  }

  MpiGroup group(RecordView record) throws Damage {
    MpiGroup group = groups.get(MpiGroup.identity(record));
    if (group == null) {
      group = new MpiGroup(this, record);
      groups.put(MpiGroup.identity(record), group);
    }
    return group;
  }

  private Named name(RecordedSite site) {
    Symbols.Place place = places.apply(site);
    if (site.sort() != RecordedSite.FUNCTION) {
      // The place of a crash has no name of its own.
      return new Named(
          site.name().isEmpty() ? Objects.requireNonNullElse(place.function(), "?") : site.name(),
          place.source(),
          place.function());
    }
    String module = site.module().substring(site.module().lastIndexOf('/') + 1);
    return new Named(
        Objects.requireNonNullElse(
            place.function(), module + "+0x" + Long.toHexString(site.address())),
        place.source(),
        null);
  }
}
