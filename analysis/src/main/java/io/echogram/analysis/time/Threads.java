package io.echogram.analysis.time;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.Lane;
import io.echogram.schemas.rows.TimeCategory;
import java.util.BitSet;

/**
 * The threads that share a rank's work with its main thread: those of OpenMP's teams, and others
 * that have done some work. A library's pool that sleeps through the run takes no processor, and so
 * does not count.
 */
public final class Threads {
  /** A thread has worked if it did so for this part of its rank's life. */
  private static final int LEAST_WORK = 100;

  private static final int[] NO_LANES = {};

  private final IntObjectHashMap<IntArrayList> workers = new IntObjectHashMap<>();

  private Threads(RunView run) {
    Catalog names = run.catalog();
    if (names.lanes().stream().noneMatch(Lane::getWorker)) {
      return;
    }
    IntLongHashMap work = new IntLongHashMap();
    BitSet counted = new BitSet();
    run.unmerged(
        Profile.MEASURE,
        Query.ALL,
        (rows, row) -> {
          int lane = rows.id(row, Profile.LANE);
          int site = rows.id(row, Profile.SITE);
          Activity.Rank rank = Activity.of(run).rank(rows.get(row, Profile.RANK));
          if (rank == null || lane == rank.lane || !names.lanes().get(lane).getWorker()) {
            return;
          }
          TimeCategory category = names.category(site);
          if (TimeCategory.isOpenMp(String.valueOf(names.function(site)))) {
            counted.set(lane);
          } else if (category == TimeCategory.USEFUL || category == TimeCategory.IO) {
            work.addTo(lane, rows.get(row, Profile.EXCLUSIVE));
          }
        });
    for (int lane = 0; lane < names.lanes().size(); lane++) {
      Activity.Rank rank = Activity.of(run).rank(names.lanes().get(lane).getContainer());
      if (rank != null
          && (counted.get(lane) || work.get(lane) > (rank.until - rank.born) / LEAST_WORK)) {
        if (!workers.containsKey(rank.id)) {
          workers.put(rank.id, new IntArrayList());
        }
        workers.get(rank.id).add(lane);
      }
    }
  }

  public static Threads of(RunView run) {
    return run.once(Threads.class, Threads::new);
  }

  /** Whether any rank has workers. */
  public boolean isHybrid() {
    return !workers.isEmpty();
  }

  /** The lanes of a rank's workers, in order. */
  public int[] workers(int rank) {
    IntArrayList own = workers.get(rank);
    return own == null ? NO_LANES : own.toArray();
  }
}
