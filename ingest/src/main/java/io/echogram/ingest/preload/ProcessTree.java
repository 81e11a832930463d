package io.echogram.ingest.preload;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** A process and those it has started, remembered since an orphan can no longer be traced to it. */
public final class ProcessTree {
  private static final Duration GRACE = Duration.ofSeconds(3);

  private final List<ProcessHandle> roots;
  private final Set<ProcessHandle> members;

  public ProcessTree(List<ProcessHandle> roots) {
    this.roots = roots;
    members = new LinkedHashSet<>(roots);
  }

  /** Looks for new members, and gives those that live, parents first. */
  synchronized List<ProcessHandle> survey() {
    members.removeIf(member -> !member.isAlive());
    for (ProcessHandle top : members.containsAll(roots) ? roots : List.copyOf(members)) {
      top.descendants().forEach(members::add);
    }
    return List.copyOf(members);
  }

  /** Asks first, so that the program can write its last events and its launcher can tidy up. */
  void end() {
    survey().forEach(ProcessHandle::destroy);
    awaitEnd();
    kill();
  }

  /** Waits a few seconds at most, and gives whether all are gone. */
  boolean awaitEnd() {
    long deadline = System.nanoTime() + GRACE.toNanos();
    while (survey().stream().anyMatch(ProcessTree::isRunning)) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
    return true;
  }

  public void kill() {
    survey().forEach(ProcessHandle::destroyForcibly);
  }

  /** A zombie counts as alive, and in a container nobody may ever reap it. */
  public static boolean isRunning(ProcessHandle process) {
    return process.info().commandLine().isPresent();
  }
}
