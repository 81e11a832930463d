package io.echogram.ingest.paraver;

import static io.echogram.schemas.Values.UNKNOWN;

import com.carrotsearch.hppc.LongArrayList;
import io.echogram.ingest.text.BadLine;
import io.echogram.schemas.Limits;
import io.echogram.schemas.anomaly.PajeAnomalies;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Checks the records, and hands them to their threads.
 *
 * <p>A message's record stands at the time of its send. Where clocks differ, that can be after the
 * call that received it, so states and events are held back while some more records are read.
 */
final class Records {
  /** The kinds of record, with that of events between them. */
  private static final int STATE = 1;

  private static final int MESSAGE = 3;

  /** The fields that all three kinds begin with, after the kind and the processor. */
  private static final int APPLICATION = 2;

  private static final int TIME = 5;

  /** How many numbers are held back at least: some 20,000 records. */
  private static final int HELD = 1 << 18;

  private final RecordLines line;
  private final Shared shared;
  private final Threads threads;
  private final long unit;
  private final long longest;

  /** Of each record: its line, its thread, its number of fields, and those from the time on. */
  private final LongArrayList held = new LongArrayList();

  /** The line whose record a thread is being told; 0 between those. */
  long playing;

  private long latestRecord;
  private long latest;
  private boolean hasApplications;
  private long running;

  Records(RecordLines line, Header header, Threads threads, Shared shared) {
    this.line = line;
    this.threads = threads;
    this.shared = shared;
    unit = header.nanosPerUnit();
    longest = Limits.TIME_NS / unit;
  }

  /** Takes the present line. */
  void read() {
    long[] fields = line.fields;
    if (!line.numeric) {
      throw new BadLine("expected numbers between colons, found " + line.quotedLine());
    } else if (line.first == 'c') {
      readCommunicator(fields);
    } else if (line.first == 'i') {
      readIntercommunicator(fields);
    } else if (line.first > '9' || fields[0] < STATE || fields[0] > MESSAGE) {
      throw new BadLine("not a state, an event or a message: " + line.quotedLine());
    } else if (fields[0] == MESSAGE) {
      readMessage(fields);
    } else {
      hold(fields);
    }
  }

  /**
   * Whether the records so far reach the end of the trace. Extrae marks each task's end, and the
   * cutter may end a little before the time that it gives.
   */
  boolean isWhole() {
    return (hasApplications && !shared.chopped)
        ? running <= 0
        : latest >= shared.end - (shared.chopped ? shared.end / 100 : 0);
  }

  long latestRecord() {
    return latestRecord;
  }

  void finish() {
    play(held.size());
  }

  private void readCommunicator(long[] fields) {
    require(
        line.count >= 3 && fields[2] == line.count - 3, "a communicator", "one for each member");
    List<Task> members = new ArrayList<>();
    for (int at = 3; at < line.count; at++) {
      members.add(threads.task(fields[0], fields[at]));
    }
    boolean world = fields[1] == 1 && members.equals(threads.tasks(fields[0]));
    define(fields, world ? "MPI_COMM_WORLD" : "communicator " + fields[1], members);
  }

  private void readIntercommunicator(long[] fields) {
    require(line.count == 6, "an intercommunicator", "7");
    int application = threads.task(fields[0], 1).application;
    define(
        fields,
        "intercommunicator " + fields[1],
        Stream.of(fields[2], fields[4])
            .flatMap(side -> shared.collectives.members(application, side).stream())
            .toList());
  }

  private void define(long[] fields, String name, List<Task> members) {
    shared.collectives.define(
        (int) fields[0] - 1,
        fields[1],
        fields[0] == 1 ? name : name + " of application " + fields[0],
        members.stream().distinct().toList());
  }

  /**
   * The logical send is the call's entry, and the logical receive is where the receive was posted.
   * The physical send is only the sending call's return.
   */
  private void readMessage(long[] fields) {
    require(line.count == 15, "a message", "15");
    long sent = time(fields[TIME]);
    long posted = time(fields[11]);
    long received = time(fields[12]);
    long bytes = ThreadEvents.size(fields[13]);
    long tag = fields[14];
    if (tag != (int) tag && tag >>> Integer.SIZE != 0) {
      throw new BadLine("the tag " + tag + " is too large");
    }
    threads.begin(sent);
    ThreadEvents sender = threads.get(threads.find(fields, APPLICATION));
    ThreadEvents receiver = threads.get(threads.find(fields, 8));
    latest = Math.max(latest, Math.max(time(fields[6]), received));
    requireWholeLine();
    sender.calls.sends.add(
        new Messages.Pending(sent, UNKNOWN, receiver.task.container, tag, bytes, line.number),
        sender.calls.now);
    receiver.calls.receives.add(
        new Messages.Pending(
            received, Math.min(posted, received), sender.task.container, tag, bytes, line.number),
        receiver.calls.now);
  }

  private void hold(long[] fields) {
    boolean state = fields[0] == STATE;
    int count = line.count;
    if (state) {
      require(count == 8, "a state", "8");
    } else {
      require(count >= 8 && count % 2 == 0, "an event", "6, and 2 for each type");
    }
    long time = time(fields[TIME]);
    fields[TIME] = time;
    threads.begin(time);
    int thread = threads.find(fields, APPLICATION);
    if (state) {
      long end = time(fields[TIME + 1]);
      fields[TIME + 1] = end;
      if (end < time || fields[TIME + 2] < 0) {
        throw new BadLine(end < time ? "the state ends before it begins" : "the state is negative");
      }
      latest = Math.max(latest, end);
    } else {
      latest = Math.max(latest, time);
      for (int at = TIME + 1; at < count; at += 2) {
        if (fields[at] == Extrae.APPLICATION) {
          hasApplications = true;
          running += fields[at + 1] == 0 ? -1 : 1;
        }
      }
    }
    requireWholeLine();
    latestRecord = Math.max(latestRecord, time);
    held.add(line.number, thread);
    held.add(state ? 0 : count - TIME);
    held.add(fields, TIME, count - TIME);
    if (held.size() >= 2 * HELD) {
      play(HELD);
    }
  }

  private void play(int numbers) {
    long[] records = held.buffer;
    int at = 0;
    while (at < numbers) {
      playing = records[at];
      ThreadEvents thread = threads.get((int) records[at + 1]);
      boolean state = records[at + 2] == 0;
      int end = at + 3 + (state ? 3 : (int) records[at + 2]);
      long time = records[at + 3];
      if (time < thread.calls.now) {
        shared.sink.anomaly(
            PajeAnomalies.DAMAGED_LINE,
            "the record is earlier than the one before it on its thread");
      } else if (state) {
        moveTo(thread, time, records[at + 4], records[at + 5] != Extrae.NOT_CREATED);
        thread.calls.state(records[at + 5], records[at + 4]);
      } else {
        moveTo(thread, time, time, true);
        for (int pair = at + 4; pair < end; pair += 2) {
          thread.event(records[pair], records[pair + 1]);
        }
      }
      at = end;
    }
    playing = 0;
    held.removeRange(0, at);
  }

  private void moveTo(ThreadEvents thread, long time, long until, boolean alive) {
    Task task = thread.task;
    if (alive) {
      if (task.start == UNKNOWN) {
        task.start = time;
        shared.sink.started(task.container, time);
      }
      task.end = Math.max(task.end, until);
    }
    thread.at(time);
  }

  private long time(long stamp) {
    if (stamp < 0 || stamp > longest) {
      throw new BadLine("a time is negative, or beyond 126 years");
    }
    return stamp * unit;
  }

  private void require(boolean holds, String what, String fields) {
    if (!holds) {
      throw new BadLine(
          "the wrong number of fields for %s, which has %s: %s"
              .formatted(what, fields, line.quotedLine()));
    }
  }

  private void requireWholeLine() {
    if (line.unterminated && !isWhole()) {
      throw new BadLine("its last field may lack digits");
    }
  }
}
