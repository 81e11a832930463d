package io.echogram.cli.live;

import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Turns the first Ctrl-C, SIGTERM or hang-up into a request to finish; a later one exits at once. A
 * shutdown hook would not do, since it cannot choose the exit status.
 */
public final class Interruption {
  private static final Map<String, Integer> STATUSES = Map.of("HUP", 129, "INT", 130, "TERM", 143);

  /** Tools such as timeout signal both a process and its group, which is one request. */
  private static final long ECHO_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final CompletableFuture<Integer> first = new CompletableFuture<>();
  private long firstNanos;

  private Interruption() {}

  /** Completes on the first signal, with the status that a shell gives a process killed by it. */
  public static CompletableFuture<Integer> listen() {
    Interruption interruption = new Interruption();
    STATUSES.forEach((name, status) -> handle(name, () -> interruption.signalled(status)));
    return interruption.first;
  }

  /** Does something on each of those signals, and never exits. */
  static void onEach(Runnable action) {
    STATUSES.keySet().forEach(name -> handle(name, action));
  }

  private synchronized void signalled(int status) {
    if (!first.isDone()) {
      firstNanos = System.nanoTime();
      first.complete(status);
    } else if (System.nanoTime() - firstNanos > ECHO_NANOS) {
      System.exit(status);
    }
  }

  /** By reflection, because naming sun.misc.Signal draws a warning that cannot be turned off. */
  private static void handle(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object proxy =
          Proxy.newProxyInstance(
              Interruption.class.getClassLoader(),
              new Class<?>[] {handler},
              (self, method, arguments) -> {
                action.run();
                return null;
              });
      signal
          .getMethod("handle", signal, handler)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this Java does not let Echogram handle SIG" + name, e);
    }
  }
}
