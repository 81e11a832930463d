package io.echogram.ingest.preload;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** A process and those it has started, remembered since an orphan can no longer be traced to it. */
public final class ProcessTree {
  private static final Duration GRACE = Duration.ofSeconds(3);

  private final ProcessHandle root;
  private final Set<ProcessHandle> members = new LinkedHashSet<>();

  public ProcessTree(ProcessHandle root) {
    this.root = root;
    members.add(root);
  }

  /** Looks for new members, and gives those that live, parents first. */
  public synchronized List<ProcessHandle> survey() {
    members.removeIf(member -> !member.isAlive());
    for (ProcessHandle top : members.contains(root) ? List.of(root) : List.copyOf(members)) {
      top.descendants().forEach(members::add);
    }
    return List.copyOf(members);
  }

  /** Asks first, so that the program can write its last events and its launcher can tidy up. */
  public void end() {
    survey().forEach(ProcessHandle::destroy);
    long deadline = System.nanoTime() + GRACE.toNanos();
    while (survey().stream().anyMatch(ProcessTree::isBusy) && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
    kill();
  }

  public void kill() {
    survey().forEach(ProcessHandle::destroyForcibly);
  }

  /** A zombie counts as alive, and in a container nobody may ever reap it. */
  private static boolean isBusy(ProcessHandle member) {
    return member.info().commandLine().isPresent();
  }
}
