package io.echogram.ingest.paraver;

import io.echogram.schemas.MpiCall;
import io.echogram.schemas.rows.TimeCategory;

/** What a state is, where no call explains it. */
final class StateNames {
  /** Extrae uses some states for MPI and for OpenMP, and leaves the state Idle unwritten. */
  enum Context {
    ONLY_THREAD,
    ONE_OF_A_TEAM,
    /** One of a team, which has just left the body of a parallel region. */
    AFTER_ITS_PART,
    /** A task's first thread in burst mode, which records nothing but long bursts of computing. */
    BURSTS;

    boolean isTeam() {
      return this == ONE_OF_A_TEAM || this == AFTER_ITS_PART;
    }
  }

  private StateNames() {}

  static String name(long state, Context context, Labels labels) {
    if (state == Extrae.IDLE && context != Context.ONLY_THREAD) {
      return context == Context.BURSTS ? "(between bursts)" : TimeCategory.SERIAL;
    } else if (!context.isTeam()
        || (state != Extrae.SYNCHRONISATION && state != Extrae.FORK_JOIN)) {
      return labels.state(state);
    } else if (context == Context.AFTER_ITS_PART) {
      return TimeCategory.REGION_END;
    }
    return state == Extrae.FORK_JOIN ? TimeCategory.SCHEDULING : "!$omp barrier";
  }

  static MpiCall call(long state, Context context) {
    boolean inMpi =
        state == Extrae.IDLE
            ? context == Context.BURSTS
            : (state == Extrae.SYNCHRONISATION && !context.isTeam());
    return Extrae.callOfState(inMpi ? Extrae.GROUP_COMMUNICATION : state);
  }
}
