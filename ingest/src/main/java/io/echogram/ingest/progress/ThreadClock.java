package io.echogram.ingest.progress;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import com.carrotsearch.hppc.IntLongHashMap;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Steps;
import io.echogram.schemas.rows.Layout;
import org.jspecify.annotations.Nullable;

/** Adds up where one thread's time goes, and writes the pauses in which it does not advance. */
final class ThreadClock {
  /** The time between two polls that are closer than this is waiting, not work. */
  private static final long POLLING_NS = 1_000_000_000;

  final int rank;
  final int lane;
  final Sites sites;

  long now = UNKNOWN;
  long computing;
  long io;
  long starved;

  /** Where to add each site's own time, if anywhere. */
  @Nullable IntLongHashMap bySite;

  private final RowSink rows;

  /** The innermost call, and whose time it is. */
  private int site = NONE;

  private long callers = Callers.TOP;
  private Sites.Time time = Sites.Time.COMPUTING;

  private long advanced = UNKNOWN;
  private long workWhenAdvanced;

  /** The longest stay in one call since then. */
  private long longest;

  private int longestSite;
  private long longestCallers;

  /** The latest poll since then. */
  private long polled = UNKNOWN;

  private long computingWhenPolled;
  private int pollSite;
  private long pollCallers;

  ThreadClock(int rank, int lane, Sites sites, RowSink rows) {
    this.rank = rank;
    this.lane = lane;
    this.sites = sites;
    this.rows = rows;
  }

  /** The time so far outside communication and polling. */
  long work() {
    return computing + io;
  }

  /** From a time on, the innermost call is another. */
  void moveTo(int nextSite, long nextCallers, Sites.Time nextTime, long at) {
    if (now != UNKNOWN && at > now) {
      long length = at - now;
      computing += time == Sites.Time.COMPUTING ? length : 0;
      io += time == Sites.Time.IO ? length : 0;
      if (bySite != null) {
        bySite.addTo(site, length);
      }
      if (length > longest) {
        longest = length;
        longestSite = site;
        longestCallers = callers;
      }
    }
    now = Math.max(now, at);
    site = nextSite;
    callers = nextCallers;
    time = nextTime;
  }

  /** The call just entered is a poll. */
  void poll() {
    if (polled != UNKNOWN && now - polled <= POLLING_NS) {
      computing = computingWhenPolled;
    }
    polled = now;
    computingWhenPolled = computing;
    pollSite = site;
    pollCallers = callers;
  }

  /** The thread has entered or left a call that shows it to advance. */
  void advance(long usualStep) {
    if (advanced != UNKNOWN && now - advanced >= Steps.stallAfter(usualStep)) {
      boolean inMpi = work() - workWhenAdvanced < (now - advanced) / 2;
      boolean polling = inMpi && polled != UNKNOWN;
      write(
          Layout.PAUSES,
          rank,
          lane,
          advanced,
          now,
          polling ? pollSite : longestSite,
          polling ? pollCallers : longestCallers,
          inMpi ? 1 : 0,
          usualStep);
    }
    advanced = now;
    workWhenAdvanced = work();
    longest = 0;
    polled = UNKNOWN;
  }

  void write(Layout layout, long... row) {
    rows.add(layout, rank, row);
  }
}
