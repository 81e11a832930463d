package io.echogram.analysis.time;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Steps;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.Rows;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What each rank that makes calls has done over the whole run, and where it is now. */
public final class Activity {
  /** One rank. Times are nanoseconds. */
  public static final class Rank {
    public final int id;
    public long born;

    /** When its container was destroyed; UNKNOWN if it was not. */
    public long destroyed;

    /** Up to when the trace tells what it does. */
    public long until;

    public long lastSeen = UNKNOWN;
    public long calls;
    public long longestMpi;
    public boolean finalized;

    /** The first lane with MPI calls, or else the first lane. */
    public int lane = Integer.MAX_VALUE;

    public boolean usesMpi;

    /** Whether more than one of its lanes has MPI calls. */
    public boolean threaded;

    /** The MPI call that it has not returned from, or NONE. */
    public int openSite = NONE;

    public long openSince = UNKNOWN;

    /** When it last entered or left a call that {@link Steps#advances}; UNKNOWN if it never has. */
    public long advanced = UNKNOWN;

    /** Its latest poll, and when that was. */
    public int pollSite = NONE;

    public long polled = UNKNOWN;

    /** When it entered and left MPI_Finalize, if it has left that. */
    public long finalizeEntry = UNKNOWN;

    public long finalizeExit = UNKNOWN;

    /** Its tests and nonblocking probes, and the time in them. */
    public long polls;

    public long pollTime;

    /** Its time asleep or spinning between them. */
    public long betweenPolls;

    /** The time in its tests, its waits, its MPI_Sendrecv and its blocking collectives. */
    long testTime;

    long waitTime;
    long sendrecvTime;
    long collectiveTime;

    /** Whether it has a call that can begin a receive, other than MPI_Recv. */
    public boolean postsReceives;

    private Rank(int id) {
      this.id = id;
    }

    /** When it ended, as far as the trace tells. */
    public long end() {
      return Math.max(destroyed, lastSeen);
    }
  }

  private final Map<Integer, Rank> ranks = new TreeMap<>();

  private Activity(RunView run) {
    run.slices(
        Profile.MEASURE,
        Query.ALL,
        Slice.Filter.ALL,
        cells -> {
          for (int cell : cells.rows().order(Profile.RANK, Profile.LANE, Profile.SITE)) {
            add(cells.rows(), cell, run.catalog());
          }
        });
    for (Rank rank : ranks.values()) {
      rank.born = Math.max(run.start(), run.catalog().born(rank.id));
      rank.destroyed = run.catalog().trait(rank.id, TraitKind.DESTROYED).orElse(UNKNOWN);
      rank.until =
          rank.destroyed != UNKNOWN
              ? rank.destroyed
              : run.state().getAbandoned() ? rank.lastSeen : run.end();
    }
  }

  public static Activity of(RunView run) {
    return run.once(Activity.class, Activity::new);
  }

  /** In the trace's order. */
  public Collection<Rank> ranks() {
    return ranks.values();
  }

  public List<Rank> mpiRanks() {
    return ranks.values().stream().filter(rank -> rank.usesMpi).toList();
  }

  /** The ranks that are inside an MPI call. */
  public List<Rank> inCalls() {
    return ranks.values().stream().filter(rank -> rank.openSite != NONE).toList();
  }

  /** Null if it makes no calls. */
  public @Nullable Rank rank(long id) {
    return ranks.get((int) id);
  }

  public boolean hasFinalized(int rank) {
    Rank found = ranks.get(rank);
    return found != null && found.finalized;
  }

  private static void addTime(Rank rank, MpiCall.Kind kind, long calls, long time) {
    rank.polls += kind.isPoll() ? calls : 0;
    rank.pollTime += kind.isPoll() ? time : 0;
    rank.testTime += kind.isTest() ? time : 0;
    rank.waitTime += kind.isWait() ? time : 0;
    rank.sendrecvTime += kind == MpiCall.Kind.SENDRECV ? time : 0;
    rank.collectiveTime += kind == MpiCall.Kind.COLLECTIVE ? time : 0;
    rank.postsReceives |= kind.postsReceives();
  }

  private void add(Rows cells, int cell, Catalog catalog) {
    Rank rank = ranks.computeIfAbsent(cells.id(cell, Profile.RANK), Rank::new);
    int site = cells.id(cell, Profile.SITE);
    int lane = cells.id(cell, Profile.LANE);
    long longest = cells.get(cell, Profile.LONGEST_MPI);
    long openSince = cells.get(cell, Profile.OPEN_SINCE);
    boolean mpi = longest != UNKNOWN || openSince != UNKNOWN;
    rank.threaded |= mpi && rank.usesMpi && lane != rank.lane;
    if (mpi == rank.usesMpi ? lane < rank.lane : mpi) {
      rank.lane = lane;
    }
    rank.usesMpi |= mpi;
    rank.calls += cells.get(cell, Profile.CALLS);
    rank.lastSeen = Math.max(rank.lastSeen, cells.get(cell, Profile.LAST_SEEN));
    rank.longestMpi = Math.max(rank.longestMpi, longest);
    MpiCall.Kind kind = catalog.call(site).kind();
    if (longest != UNKNOWN && kind == MpiCall.Kind.FINALIZE) {
      rank.finalized = true;
      rank.finalizeExit = cells.get(cell, Profile.LAST_SEEN);
      rank.finalizeEntry = rank.finalizeExit - longest;
    }
    if (catalog.isBetweenPolls(site)) {
      rank.betweenPolls += cells.get(cell, Profile.INCLUSIVE);
    } else if (mpi) {
      addTime(rank, kind, cells.get(cell, Profile.CALLS), cells.get(cell, Profile.INCLUSIVE));
    }
    long seen = cells.get(cell, Profile.LAST_SEEN);
    if (mpi && Steps.advances(catalog.call(site))) {
      rank.advanced = Math.max(rank.advanced, seen);
    } else if (mpi && kind.isPoll() && seen > rank.polled) {
      rank.polled = seen;
      rank.pollSite = site;
    }
    if (openSince > rank.openSince) {
      rank.openSince = openSince;
      rank.openSite = site;
    }
  }
}
