package io.echogram.ingest.progress;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.schemas.rows.Layout;

/** Counts the steps of one loop of a thread, and writes them as rows. */
final class Loop {
  /** Steps share a row for so long, or for so small a part of the loop's time if that is less. */
  private static final long LONGEST_ROW_NS = 100_000_000;

  private static final int ROWS_PER_AGE = 256;

  /** The usual step follows about so many rows, and one row can at most double it. */
  private static final int SMOOTHING = 8;

  final int site;
  final int callsPerStep;
  final SlowdownDetector slowdowns;

  private final ThreadClock clock;
  private int calls;
  private long steps;
  private long age;
  private long usual = UNKNOWN;

  /** The steps that have no row yet. Its end is UNKNOWN while the thread is in another loop. */
  private long rowStart;

  private long rowEnd = UNKNOWN;
  private long rowSteps;
  private long workAtStart;
  private long workAtEnd;

  Loop(ThreadClock clock, int site, int callsPerStep) {
    this.clock = clock;
    this.site = site;
    this.callsPerStep = callsPerStep;
    slowdowns = new SlowdownDetector(clock, site);
  }

  /** Takes a call of its marker, and gives whether that ends a step. */
  boolean mark(long time, long work) {
    if (++calls < callsPerStep) {
      return false;
    }
    calls = 0;
    if (rowEnd == UNKNOWN) {
      rowStart = time;
      rowEnd = time;
      workAtStart = work;
    }
    long longest = Math.min(LONGEST_ROW_NS, age / ROWS_PER_AGE);
    // A long step must not be spread over the short ones before it.
    if (time - rowEnd > longest) {
      write();
    }
    age += time - rowEnd;
    steps++;
    rowSteps++;
    rowEnd = time;
    workAtEnd = work;
    if (time - rowStart >= longest) {
      write();
    }
    return true;
  }

  /** The thread has left the loop, perhaps for good. */
  void leave() {
    write();
    slowdowns.interrupt();
    rowEnd = UNKNOWN;
    calls = 0;
  }

  long steps() {
    return steps;
  }

  /** The time of all its steps. */
  long age() {
    return age;
  }

  /** How long its steps have lately taken; UNKNOWN until one has. */
  long usual() {
    return usual;
  }

  private void write() {
    if (rowSteps == 0) {
      return;
    }
    long step = (rowEnd - rowStart) / rowSteps;
    if (step > 0) {
      usual = usual == UNKNOWN ? step : usual + Math.min(usual, (step - usual) / SMOOTHING);
    }
    long work = Math.max(0, workAtEnd - workAtStart);
    clock.write(
        Layout.STEPS,
        clock.rank,
        clock.lane,
        site,
        callsPerStep,
        rowStart,
        rowEnd,
        rowSteps,
        work,
        usual);
    rowStart = rowEnd;
    workAtStart = workAtEnd;
    rowSteps = 0;
  }
}
