package io.echogram.analysis.time;

import com.carrotsearch.hppc.IntObjectHashMap;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.Layout.Call;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.rows.TimeCategory;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Follows a rank's main thread from a barrier, a join or a lock to the worker that it waits for,
 * which is the one that works longest meanwhile. Causes, the critical path and replays thus see one
 * thread for each rank: the main one, with the late worker's calls inside each of its waits.
 */
public final class LateThreads {
  /** A run with more calls than this is followed only through its longer waits. */
  private static final int MOST_WAITS = 2_000_000;

  /** A worker's calls come after those that the main thread enters at the same time. */
  private static final long FIRST_TURN = 1 << 10;

  private static final int START = 0;
  private static final int END = 1;
  private static final int SITE = 2;
  private static final int DEPTH = 3;

  /** One rank's main thread. */
  private static final class Main {
    final int lane;
    final int[] workers;

    /** Its waits, and with the site NONE the tasks that it ran inside them. Then only the waits. */
    Rows waits = new Rows(4);

    /** By worker and wait. */
    long[][] work = {};

    Main(int lane, int[] workers) {
      this.lane = lane;
      this.workers = workers;
    }

    /** The first wait that ends after a time. */
    int after(long time) {
      int low = 0;
      for (int high = waits.size(); low < high; ) {
        int middle = (low + high) >>> 1;
        if (waits.get(middle, END) > time) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      return low;
    }

    boolean begins(int wait, long before) {
      return wait < waits.size() && waits.get(wait, START) < before;
    }

    boolean isLate(int worker, int wait) {
      for (int other = 0; other < work.length; other++) {
        if (work[other][wait] > work[worker][wait] - (other < worker ? 1 : 0)) {
          return false;
        }
      }
      return work[worker][wait] > 0;
    }
  }

  private final IntObjectHashMap<Main> ranks = new IntObjectHashMap<>();

  private LateThreads(RunView run, Query range) {
    long calls = 0;
    long lives = 0;
    for (Activity.Rank rank : Activity.of(run).ranks()) {
      int[] workers = Threads.of(run).workers(rank.id);
      if (workers.length > 0) {
        ranks.put(rank.id, new Main(rank.lane, workers));
        calls += rank.calls;
        lives += run.scope(range).overlap(rank.born, rank.until);
      }
    }
    if (ranks.isEmpty()) {
      return;
    }
    long shortest = calls > MOST_WAITS ? lives / MOST_WAITS : 0;
    run.forEach(Fact.CALLS, range, CallRow::new, call -> addWait(call, shortest));
    for (var rank : ranks) {
      rank.value.waits = withoutTasks(rank.value.waits);
      rank.value.work = new long[rank.value.workers.length][rank.value.waits.size()];
    }
    run.forEach(Fact.CALLS, range, CallRow::new, this::addWork);
  }

  /** For the calls in a range. */
  public static LateThreads of(RunView run, Query range) {
    return range.rangeOnly().isWholeRun()
        ? run.once(LateThreads.class, whole -> new LateThreads(whole, Query.ALL))
        : new LateThreads(run, range.rangeOnly());
  }

  /** Shows the calls that touch a range, among others, each as {@link #follow} does. */
  public static void forEachCall(RunView run, Query range, Consumer<CallRow> visitor) {
    LateThreads late = of(run, range);
    run.forEach(
        Fact.CALLS,
        range,
        CallRow::new,
        late.ranks.isEmpty() ? visitor : call -> late.follow(call, visitor));
  }

  /** Shows a call as it is, or a worker's as its parts that lie inside the main thread's waits. */
  public void follow(CallRow call, Consumer<CallRow> visitor) {
    Main main = ranks.get(call.rank());
    int worker = main == null ? -1 : Arrays.binarySearch(main.workers, call.lane());
    if (main == null || worker < 0) {
      if (main == null || !isIdle(call.category()) || !isIdle(call.outerCategory())) {
        visitor.accept(call);
      }
      return;
    }
    for (int wait = main.after(call.start());
        !isIdle(call.category()) && main.begins(wait, call.end());
        wait++) {
      if (main.isLate(worker, wait)) {
        visitor.accept(part(call, main, wait));
      }
    }
  }

  private static CallRow part(CallRow call, Main main, int wait) {
    Rows part = new Rows(Call.WIDTH, 1);
    part.add(call.rows(), call.row());
    part.set(0, Call.LANE, main.lane);
    part.set(0, Call.START, Math.max(call.start(), main.waits.get(wait, START)));
    part.set(0, Call.END, Math.min(call.end(), main.waits.get(wait, END)));
    part.set(0, Call.FLAGS, (FIRST_TURN + call.depth()) << Call.TURN_SHIFT);
    part.set(0, Call.DEPTH, main.waits.get(wait, DEPTH) + 1 + call.depth());
    if (isIdle(call.outerCategory())) {
      part.set(0, Call.CALLER, main.waits.get(wait, SITE));
    }
    return new CallRow(part).at(0);
  }

  private void addWait(CallRow call, long shortest) {
    Main main = ranks.get(call.rank());
    boolean waits = isIdle(call.category());
    if (main != null
        && call.lane() == main.lane
        && waits != isIdle(call.outerCategory())
        && call.end() - call.start() > shortest) {
      main.waits.add(call.start(), call.end(), waits ? call.site() : Values.NONE, call.depth());
    }
  }

  private void addWork(CallRow call) {
    Main main = ranks.get(call.rank());
    int worker = main == null ? -1 : Arrays.binarySearch(main.workers, call.lane());
    int sign = (isIdle(call.outerCategory()) ? 1 : 0) - (isIdle(call.category()) ? 1 : 0);
    if (main == null || worker < 0 || sign == 0) {
      return;
    }
    for (int wait = main.after(call.start()); main.begins(wait, call.end()); wait++) {
      main.work[worker][wait] +=
          sign
              * (Math.min(call.end(), main.waits.get(wait, END))
                  - Math.max(call.start(), main.waits.get(wait, START)));
    }
  }

  /** Gives waits that are in order and apart. One that lies in a task counts as part of that. */
  private static Rows withoutTasks(Rows all) {
    Rows waits = new Rows(all.width(), all.size());
    long covered = Long.MIN_VALUE;
    for (int row : all.order(START, DEPTH)) {
      long start = all.get(row, START);
      int last = waits.size() - 1;
      if (all.get(row, SITE) != Values.NONE) {
        if (start >= covered) {
          waits.add(all, row);
          covered = all.get(row, END);
        }
      } else if (start < covered && start >= waits.get(last, START)) {
        waits.set(last, END, start);
        waits.add(all.get(row, END), covered, waits.get(last, SITE), waits.get(last, DEPTH));
      }
    }
    return waits;
  }

  private static boolean isIdle(TimeCategory category) {
    return category == TimeCategory.IDLE;
  }
}
