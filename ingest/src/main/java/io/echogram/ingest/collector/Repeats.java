package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import java.util.ArrayList;
import java.util.List;

/** One thread's latest ENTER and LEAVE records, which an AGAIN stands for. */
final class Repeats {
  private static final int PLACE_BITS = 7;
  private static final int PLACES = 1 << PLACE_BITS;
  private static final int MOST_BYTES = RecordView.CALL_BYTES + 2 * Item.BYTES;

  private final List<CallRecord> places = new ArrayList<>();
  private int next;
  private long last;

  /** That of a record that has one, if it is the next. */
  long stamp(RecordView record) {
    return record.kind() == RecordView.AGAIN
        ? last + (record.number() >>> PLACE_BITS)
        : record.time();
  }

  /** Takes an ENTER, a LEAVE or an AGAIN, and gives what it says. */
  CallRecord take(RecordView record) throws Damage {
    last = stamp(record);
    if (record.kind() == RecordView.AGAIN) {
      int place = record.number() & (PLACES - 1);
      if (place >= places.size()) {
        throw Damage.unreadable("a record repeats one that has not come");
      }
      return places.get(place);
    }
    CallRecord call = CallRecord.read(record);
    if (record.size() <= MOST_BYTES) {
      if (next == places.size()) {
        places.add(call);
      } else {
        places.set(next, call);
      }
      next = (next + 1) % PLACES;
    }
    return call;
  }
}
