package io.echogram.ingest.paraver;

import static io.echogram.schemas.Values.UNKNOWN;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An MPI process. */
final class Task {
  /** From 0, as are the others. */
  final int application;

  /** Its rank too, since the sink's ids count from 0. */
  final int container;

  final @Nullable String node;

  /** Among the threads of all tasks. */
  final int firstThread;

  final int threads;

  /** By descriptor. */
  final Map<Long, String> files = new HashMap<>();

  /** Whether it has more than one thread on the processor. */
  boolean isTeam;

  long start = UNKNOWN;
  long end;
  boolean inBursts;

  /** Whether it has entered or left an MPI call, so that it is known which it is in. */
  boolean hasCalled;

  Task(int application, int container, @Nullable String node, int firstThread, int threads) {
    this.application = application;
    this.container = container;
    this.node = node;
    this.firstThread = firstThread;
    this.threads = threads;
  }
}
