package io.echogram.ingest.paraver;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.text.BadLine;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The applications, tasks and threads that the header lists. */
final class Threads {
  private final Shared shared;
  private final Labels labels;
  private final List<List<Task>> applications = new ArrayList<>();

  /** Each is made when a record first names it. */
  private final @Nullable ThreadEvents[] threads;

  private boolean begun;

  Threads(Header header, Labels labels, Shared shared) {
    this.shared = shared;
    this.labels = labels;
    int rank = 0;
    int count = 0;
    for (List<Header.Task> listed : header.applications()) {
      List<Task> tasks = new ArrayList<>();
      for (Header.Task each : listed) {
        String node = each.node() > 0 ? labels.node(each.node()) : null;
        Task task = new Task(applications.size(), rank++, node, count, each.threads());
        task.isTeam = each.threads() > 1 && labels.stream(count + 1) == null;
        tasks.add(task);
        count += each.threads();
      }
      applications.add(tasks);
    }
    threads = new ThreadEvents[count];
  }

  /** Tells the sink the ranks, at the first record. The cutter may keep the run's own times. */
  void begin(long firstRecord) {
    if (begun) {
      return;
    }
    begun = true;
    for (Task task : all()) {
      shared.sink.container(
          "rank-" + task.container, "process", NONE, shared.chopped ? firstRecord : 0);
      shared.sink.rank(task.container, task.container);
      if (task.node != null) {
        shared.sink.runsOn(task.container, task.node, null);
      }
    }
  }

  /** The numbers count from 1, as in a record. */
  List<Task> tasks(long application) {
    if (application < 1 || application > applications.size()) {
      throw new BadLine("the header lists no application " + application);
    }
    return applications.get((int) application - 1);
  }

  Task task(long application, long number) {
    List<Task> tasks = tasks(application);
    if (number < 1 || number > tasks.size()) {
      throw new BadLine("the header lists no task " + number);
    }
    return tasks.get((int) number - 1);
  }

  /** Gives the index of the thread that three fields name. */
  int find(long[] fields, int at) {
    Task task = task(fields[at], fields[at + 1]);
    long number = fields[at + 2];
    if (number < 1 || number > task.threads) {
      throw new BadLine("the header lists no thread " + number + " of task " + fields[at + 1]);
    }
    int index = task.firstThread + (int) number - 1;
    if (threads[index] == null) {
      // A rank's first lane is its main thread.
      for (int each : new int[] {task.firstThread, index}) {
        if (threads[each] == null) {
          threads[each] =
              new ThreadEvents(
                  shared,
                  task,
                  new ThreadCalls(shared, task, each - task.firstThread, labels.stream(each)));
        }
      }
    }
    return index;
  }

  @SuppressWarnings("NullAway") // The index is from find.
  ThreadEvents get(int index) {
    return threads[index];
  }

  /**
   * @param until no task is known to have gone on after this
   */
  void finish(long until) {
    begin(0);
    for (ThreadEvents thread : threads) {
      if (thread != null) {
        thread.at(Math.min(until, thread.task.end));
        thread.settle();
        thread.calls.finish();
      }
    }
  }

  void destroy() {
    all().stream()
        .filter(task -> task.start != UNKNOWN)
        .forEach(task -> shared.sink.destroy(task.container, task.end));
  }

  private List<Task> all() {
    return applications.stream().flatMap(List::stream).toList();
  }
}
