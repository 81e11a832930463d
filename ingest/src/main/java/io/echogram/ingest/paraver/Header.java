package io.echogram.ingest.paraver;

import io.echogram.schemas.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The first line, as in {@code #Paraver (09/10/2019 at 16:09):1152_ns:1(2):1:2(1:1,1:1),3}: the end
 * time, the nodes with their processors, and for each application its tasks.
 *
 * @param end in the trace's unit
 */
record Header(String date, long nanosPerUnit, long end, List<List<Header.Task>> applications) {
  /**
   * @param node from 1; 0 if the trace has no nodes
   */
  record Task(int threads, int node) {}

  private static final Pattern START =
      Pattern.compile(
          "#Paraver *\\(([^)]{0,100})\\):(\\d{1,19})(?:_([num])s)?:\\d+(?:\\([\\d,]*+\\))?:(\\d{1,9})",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern APPLICATION = Pattern.compile("(?:,\\d*+)?[:,]?(\\d{1,9})\\(");
  private static final Pattern TASK = Pattern.compile("(\\d{1,9}):(\\d{1,9})([,)])");
  private static final Pattern REST = Pattern.compile("(?:,\\d*+)?$");

  static Header read(RecordLines line) {
    Matcher in = START.matcher(line.whole());
    expect(in, START, line, "the date, the end time, the nodes and the number of applications");
    String date = in.group(1);
    long unit =
        "n".equalsIgnoreCase(in.group(3))
            ? 1
            : "m".equalsIgnoreCase(in.group(3)) ? 1_000_000 : 1000;
    long end = Long.parseUnsignedLong(in.group(2));
    if (end < 0 || end > Limits.TIME_NS / unit) {
      throw line.refusal("the header's end time is beyond 126 years, which is the limit");
    }
    List<List<Task>> applications = new ArrayList<>();
    long threads = 0;
    for (int left = Integer.parseInt(in.group(4)); left > 0; left--) {
      next(in, APPLICATION, line, "an application's number of tasks");
      int declared = Integer.parseInt(in.group(1));
      List<Task> tasks = new ArrayList<>();
      do {
        next(in, TASK, line, "a task's threads and node");
        Task task = new Task(Integer.parseInt(in.group(1)), Integer.parseInt(in.group(2)));
        tasks.add(task);
        if ((threads += Math.max(1, task.threads)) > Limits.CONTAINERS) {
          throw line.refusal("more than " + Limits.CONTAINERS + " threads, which is the limit");
        }
      } while (in.group(3).equals(","));
      if (tasks.size() != declared) {
        throw line.refusal(
            "the header counts %s tasks and lists %s".formatted(declared, tasks.size()));
      }
      applications.add(tasks);
    }
    next(in, REST, line, "its end");
    return new Header(date, unit, end, applications);
  }

  private static void next(Matcher in, Pattern part, RecordLines line, String what) {
    expect(in.region(in.end(), in.regionEnd()), part, line, what);
  }

  private static void expect(Matcher in, Pattern part, RecordLines line, String what) {
    if (!in.usePattern(part).lookingAt()) {
      throw line.refusal(
          "the Paraver header is %s: expected %s at character %s"
              .formatted(line.unterminated ? "cut off" : "damaged", what, in.regionStart() + 1));
    }
  }
}
