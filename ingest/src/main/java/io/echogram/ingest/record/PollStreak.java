package io.echogram.ingest.record;

import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CompletingCall;
import org.jspecify.annotations.Nullable;

/** A lane's tests and probes since it last completed anything or blocked. */
final class PollStreak {
  private int site;
  private long callers;
  private long start = Values.UNKNOWN;
  private long end;
  private long busy;
  private long longest;

  /**
   * @param until when the poll returned, or the last of those that the frame stands for
   */
  void add(Frame poll, long until) {
    long length = poll.exit - poll.entry;
    if (start == Values.UNKNOWN) {
      start = poll.entry;
      end = until;
      busy = 0;
      longest = -1;
    }
    if (length > longest) {
      longest = length;
      site = poll.site.id();
      callers = poll.callers;
    }
    busy += length;
    end = Math.max(end, until);
  }

  void clear() {
    start = Values.UNKNOWN;
  }

  CompletingCall.@Nullable Polls soFar() {
    return start == Values.UNKNOWN || busy == 0
        ? null
        : new CompletingCall.Polls(site, callers, start, end, busy);
  }
}
