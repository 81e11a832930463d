package io.echogram.schemas;

import java.util.Map;
import java.util.Set;

/**
 * The recorders that analyses tell apart, each with what its traces hold. A run's recorder follows
 * from properties that every release has stored.
 */
@SuppressWarnings("ImmutableEnumChecker") // The sets never change.
public enum RecorderKind {
  COLLECTOR(Feature.REQUESTS, Feature.WILDCARDS, Feature.BLOCKED_CALLS),
  /** SimGrid under {@code echogram watch}, which adds the collector's records to its trace. */
  WATCHED_SIMGRID(
      Feature.SIMULATION,
      Feature.PAJE_LINKS,
      Feature.DESTROYED_RANKS,
      Feature.REQUESTS,
      Feature.WILDCARDS),
  SIMGRID(Feature.SIMULATION, Feature.PAJE_LINKS, Feature.DESTROYED_RANKS),
  OTHER_PAJE(Feature.PAJE_LINKS, Feature.DESTROYED_RANKS),
  OTF2(Feature.REQUESTS),
  OTHER;

  /** Something that a trace can hold. */
  public enum Feature {
    /** A run in SimGrid, which moves no data before the receive is posted, however small it is. */
    SIMULATION,
    /**
     * Messages as links with a key, so threads cannot mix them up. The links include what waits and
     * MPI_Sendrecv receive.
     */
    PAJE_LINKS,
    /** The real end of each rank, and not only its last event. */
    DESTROYED_RANKS,
    /** Where each nonblocking operation was begun and completed. */
    REQUESTS,
    /** Whether a receive named its source and its tag. */
    WILDCARDS,
    /** What every rank of a real job was waiting for, even if the job was killed. */
    BLOCKED_CALLS
  }

  private final Set<Feature> features;

  RecorderKind(Feature... features) {
    this.features = Set.of(features);
  }

  /** From a trace's own description. */
  public static RecorderKind of(Map<String, String> properties) {
    if (properties.containsKey(TraceFormats.COLLECTED)) {
      return WATCHED_SIMGRID;
    }
    return switch (properties.getOrDefault("format", "")) {
      case TraceFormats.COLLECTOR -> COLLECTOR;
      case TraceFormats.OTF2 -> OTF2;
      case TraceFormats.PAJE ->
          properties.getOrDefault("creator", "").startsWith("SimGrid") ? SIMGRID : OTHER_PAJE;
      default -> OTHER;
    };
  }

  public boolean records(Feature feature) {
    return features.contains(feature);
  }
}
