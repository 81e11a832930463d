package io.echogram.ingest.progress;

import io.echogram.schemas.Callers;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Steps;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.Site;
import io.echogram.schemas.rows.TimeCategory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What each site of a trace means for the progress of its threads. */
final class Sites {
  /** Whose time a call's is. */
  enum Time {
    COMPUTING,
    IO,
    MPI
  }

  /** How a site relates to the marker that the user has named. */
  enum Naming {
    NONE,
    /** Each entry is a step. */
    TIMED,
    /** Its entries are not all seen, or it is a call that the named function makes. */
    SAMPLED
  }

  /** What a call does to nonblocking operations. */
  enum Operations {
    NONE,
    STARTS,
    COMPLETES
  }

  /**
   * @param function the one that its time counts for
   * @param advances see {@link Steps#advances}
   */
  record Role(
      String function,
      Time time,
      boolean advances,
      boolean poll,
      boolean collective,
      boolean sampled,
      Operations operations,
      Naming naming) {}

  private static final Role NO_CALL =
      new Role(
          Callers.COMPUTING,
          Time.COMPUTING,
          false,
          false,
          false,
          false,
          Operations.NONE,
          Naming.NONE);

  private final String marker;
  private final List<Role> roles = new ArrayList<>();

  /**
   * @param marker a function, a block or {@code FILE:LINE}, if the user has named one
   */
  Sites(@Nullable String marker) {
    this.marker = marker == null ? Steps.MARKER : marker;
  }

  /** Takes the site with the next id. */
  void add(Site site, MpiCall call) {
    boolean named =
        isMarker(site.getFunction())
            || call.name().equals(marker)
            || (site.getSource() != null && ("/" + site.getSource()).endsWith("/" + marker))
            || marker.equals(site.getSource());
    roles.add(
        new Role(
            Callers.charged(site),
            switch (TimeCategory.of(site, call.name())) {
              case USEFUL, IDLE -> Time.COMPUTING;
              case IO -> Time.IO;
              case MPI, STARTUP -> Time.MPI;
            },
            Steps.advances(call),
            call.kind().isPoll(),
            call.exchange() != MpiCall.Exchange.NONE,
            site.getSampled(),
            operations(call),
            named && !site.getSampled()
                ? Naming.TIMED
                : named || isMarker(site.getCaller()) ? Naming.SAMPLED : Naming.NONE));
  }

  Role role(int site) {
    return site == Values.NONE ? NO_CALL : roles.get(site);
  }

  private static Operations operations(MpiCall call) {
    return switch (call.kind()) {
      case ISEND, IRECV, ISENDRECV, START, STARTALL, PUT, ACCUMULATE -> Operations.STARTS;
      case OTHER -> call.isGet() ? Operations.STARTS : Operations.NONE;
      default -> call.kind().isWait() ? Operations.COMPLETES : Operations.NONE;
    };
  }

  /**
   * A C++ function may be named without its parameters and its outer scopes. A bare word could be a
   * method of many classes, and those that a trace will define are not known yet.
   */
  private boolean isMarker(@Nullable String function) {
    return function != null
        && Callers.isCalled(function, marker)
        && (marker.contains("::") || (function + "(").startsWith(marker + "("));
  }
}
