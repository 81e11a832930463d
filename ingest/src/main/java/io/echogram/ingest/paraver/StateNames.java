package io.echogram.ingest.paraver;

import io.echogram.schemas.MpiCall;

/** What a state is, where no MPI call explains it. */
final class StateNames {
  /** Extrae uses some states for MPI and for OpenMP, and leaves the state Idle unwritten. */
  enum Context {
    ONLY_THREAD,
    ONE_OF_A_TEAM,
    /** A task's first thread in burst mode, which records nothing but long bursts of computing. */
    BURSTS
  }

  private StateNames() {}

  static String name(long state, Context context, Labels labels) {
    if (state == Extrae.IDLE) {
      return context == Context.BURSTS ? "(between bursts)" : "!$omp idle";
    }
    return state == Extrae.SYNCHRONISATION && context == Context.ONE_OF_A_TEAM
        ? "!$omp barrier"
        : labels.state(state);
  }

  static MpiCall call(long state, Context context) {
    boolean inMpi =
        state == Extrae.IDLE
            ? context == Context.BURSTS
            : state == Extrae.SYNCHRONISATION && context != Context.ONE_OF_A_TEAM;
    return Extrae.callOfState(inMpi ? Extrae.GROUP_COMMUNICATION : state);
  }
}
