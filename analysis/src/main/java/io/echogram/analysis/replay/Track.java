package io.echogram.analysis.replay;

import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rank's calls that have been read and not yet walked. */
final class Track {
  final List<Act> read = new ArrayList<>();
  final List<Attendance> joins = new ArrayList<>();
  final Deque<Visit> visits = new ArrayDeque<>();

  /** By their number, the sends whose completion is yet to come. */
  final LongObjectHashMap<Delivery> sends = new LongObjectHashMap<>();

  /** How many collectives it has begun, by their queue. */
  final LongLongHashMap ordinals = new LongLongHashMap();

  /** Whether it has entered its first visit, and what it waits for there. */
  boolean entered;

  @Nullable Gate lacks;

  /** The search for cycles that last came by. */
  long seenBy;

  /** Turns the acts before a time into visits. */
  void line(long horizon) {
    Collections.sort(read);
    int count = 0;
    for (; count < read.size() && read.get(count).entry < horizon; count++) {
      Act act = read.get(count);
      if (act.number != 0 && (act.delivery = sends.remove(act.number)) == null) {
        continue;
      }
      Visit last = visits.peekLast();
      if (last == null || last.entry != act.entry || last.turn != act.turn) {
        last = new Visit(act);
        visits.add(last);
      }
      last.add(act);
    }
    read.subList(0, count).clear();
  }
}
