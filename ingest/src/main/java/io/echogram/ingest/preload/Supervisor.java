package io.echogram.ingest.preload;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.schemas.BadInputException;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The shell above this process, which runs the user's command so that no failure of Java can touch
 * it. {@code lib/supervise.sh} is the other end, and describes what the two tell each other.
 */
public final class Supervisor {
  private static final int FAILED = 3;

  private static @Nullable Supervisor attached;

  private final List<String> arguments;
  private final OutputStream plan;
  private final PrintStream lastWords;
  private final CompletableFuture<Long> started = new CompletableFuture<>();
  private final CompletableFuture<Integer> ended = new CompletableFuture<>();
  private final CompletableFuture<Integer> interrupted = new CompletableFuture<>();

  /** What a failure of Echogram's would mean for the command now. */
  private String consequence = System.getProperty("echogram.fallback", "");

  private Supervisor(List<String> arguments, String[] pipes) throws IOException {
    this.arguments = arguments;
    plan = new FileOutputStream(pipes[1]);
    lastWords = new PrintStream(new FileOutputStream(pipes[2]), true, UTF_8);
    BufferedReader news = new BufferedReader(new FileReader(pipes[0], UTF_8));
    Thread listener = new Thread(() -> listen(news), "echogram-supervisor");
    listener.setDaemon(true);
    listener.start();
  }

  /** Connects to the shell, if there is one. */
  public static synchronized void attach(List<String> arguments) {
    String pipes = System.getProperty("echogram.supervisor");
    try {
      attached = pipes == null ? null : new Supervisor(arguments, pipes.split(","));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Says that this process is about to end as it means to. */
  public static void detach() {
    find().ifPresent(supervisor -> supervisor.lastWords.println("quiet"));
  }

  public static Supervisor get() {
    return find()
        .orElseThrow(
            () ->
                new BadInputException(
                    "a command can be run only through bin/echogram, with its name first"));
  }

  private static synchronized Optional<Supervisor> find() {
    return Optional.ofNullable(attached);
  }

  /**
   * Says in one line why Echogram cannot go on, and what that means for the user's command.
   *
   * @param refusal whether it is the user's mistake, for which no command is started
   */
  public static void sayFailure(String cause, boolean refusal) {
    String consequence = find().map(supervisor -> supervisor.fail(refusal)).orElse("");
    System.err.println("echogram: " + cause + (consequence.isEmpty() ? "" : ". " + consequence));
  }

  /**
   * Completes on the first Ctrl-C, SIGTERM or hang-up after the command's start, with the status
   * that a shell gives for it. The command has had the signal too.
   */
  public CompletableFuture<Integer> interrupted() {
    return interrupted;
  }

  /** From now on the exit status is this process's own, and no longer the command's. */
  public synchronized void takeStatus() {
    consequence = "";
    lastWords.println("own");
  }

  /**
   * Has the command started, and gives its process id.
   *
   * @param statusFile where its exit status is to be appended; empty for nowhere
   * @param ifFailing what it means for the user if Echogram fails while the command runs
   */
  long start(
      List<String> command, Map<String, String> environment, String statusFile, String ifFailing) {
    // The shell has the very bytes of the user's words, which Java may not have been able to
    // decode.
    int kept = 0;
    while (kept < Math.min(command.size(), arguments.size())
        && command
            .get(command.size() - 1 - kept)
            .equals(arguments.get(arguments.size() - 1 - kept))) {
      kept++;
    }
    List<String> words = new ArrayList<>();
    words.addAll(List.of(statusFile, "" + kept, "" + environment.size()));
    environment.forEach((name, value) -> words.add(name + "=" + value));
    words.addAll(command.subList(0, command.size() - kept));
    words.add(0, "" + words.size());
    synchronized (this) {
      consequence = ifFailing;
      lastWords.println(ifFailing.replaceAll("\\p{Cc}", " "));
    }
    try {
      plan.write((String.join("\0", words) + "\0").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return started.join();
  }

  /** Completes with the command's exit status. */
  CompletableFuture<Integer> ended() {
    return ended;
  }

  private synchronized String fail(boolean refusal) {
    lastWords.println("quiet");
    return refusal && !started.isDone() ? "" : consequence;
  }

  private void listen(BufferedReader news) {
    try (news) {
      for (String line = news.readLine(); line != null; line = news.readLine()) {
        String[] words = line.split(" ");
        switch (words[0]) {
          case "started" -> started.complete(Long.parseLong(words[1]));
          case "ended" -> ended.complete(Integer.parseInt(words[1]));
          default -> interrupted.complete(Integer.parseInt(words[1]));
        }
      }
    } catch (IOException gone) {
      // The same as the pipe's end.
    }
    // To the user, the shell is Echogram. Without it nothing may keep the ports and the data
    // folder.
    detach();
    System.exit(FAILED);
  }
}
