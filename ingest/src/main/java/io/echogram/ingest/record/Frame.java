package io.echogram.ingest.record;

import io.echogram.schemas.Callers;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CompletingCall;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.TimeCategory;
import org.jspecify.annotations.Nullable;

/** A call. It outlives its exit for as long as an end that was made in it is held back. */
final class Frame {
  /**
   * @param hash see {@link Callers#ofSite}
   * @param endFlags what its name tells of a send
   */
  record Site(
      int id,
      String name,
      MpiCall call,
      TimeCategory category,
      boolean sampled,
      long hash,
      int endFlags) {}

  final Site site;
  final long entry;
  final @Nullable Frame caller;
  final long callers;
  long exit = Values.UNKNOWN;
  long flags;

  /** That of its own time, and of the time around it. */
  TimeCategory category = TimeCategory.USEFUL;

  TimeCategory outer = TimeCategory.USEFUL;

  /** Its number among the calls that receive, and how many receives it has made. */
  long number;

  int receives;
  boolean keyed;

  /** Whether it has completed a send or a collective. */
  boolean completes;

  /** The polls that led up to it. */
  CompletingCall.@Nullable Polls polls;

  /** The row of a blocking send that waits for this call to return. */
  long @Nullable [] send;

  /** A send that is complete when this call returns. */
  Ends.@Nullable RecordedEnd enclosed;

  Frame(Site site, long entry, @Nullable Frame caller) {
    this.site = site;
    this.entry = entry;
    this.caller = caller;
    callers = caller == null ? Callers.TOP : Callers.within(caller.callers, caller.site.hash);
  }

  MpiCall.Kind kind() {
    return site.call.kind();
  }

  long turn() {
    return flags >> Layout.Call.TURN_SHIFT;
  }

  CompletingCall completing(long until) {
    return new CompletingCall(
        site.id, callers, entry, turn(), Math.max(entry, until), kind().completesSeveral(), polls);
  }
}
