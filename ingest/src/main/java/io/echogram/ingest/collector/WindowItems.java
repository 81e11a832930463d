package io.echogram.ingest.collector;

import io.echogram.ingest.trace.WindowEvent;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.WindowRow.Epoch;
import io.echogram.schemas.rows.WindowRow.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Passes on what a checked rank does on its windows. */
final class WindowItems {
  private static final int EPOCH_SHIFT = 8;
  private static final List<Event> EVENTS = List.of(Event.values());
  private static final List<Epoch> EPOCHS = List.of(Epoch.values());

  /** The call that items belong to. */
  record Call(int site, long entry, IntFunction<@Nullable String> names) {}

  private final MpiRank rank;

  /** By request, the accesses that a wait or a test completes. */
  private final Map<Long, WindowEvent> requested = new HashMap<>();

  private long told;

  WindowItems(MpiRank rank) {
    this.rank = rank;
  }

  /** Takes an ENTER or a LEAVE, and gives the access that it begins, if any. */
  @Nullable WindowEvent take(CallRecord record, Call call, long time) {
    WindowEvent event = null;
    String reduction = null;
    for (Item item : record.items()) {
      if (item.kind() == Item.REDUCTION) {
        reduction = call.names.apply(item.tag());
      } else if (item.kind() == Item.ON_WINDOW) {
        event = read(item, call, reduction, time);
        if (event != null && !hasPieces(event.event())) {
          tell(event, 0, 0, time);
        }
      } else if (item.kind() == Item.PIECE && event != null) {
        tell(event, item.bytes(), item.handle(), time);
      }
    }
    return event != null && event.event().isAccess() ? event : null;
  }

  /**
   * Takes a LEAVE, with the requests that it makes or completes.
   *
   * @param begun what its ENTER gave
   */
  void take(CallRecord record, Call call, @Nullable WindowEvent begun, long time) {
    take(record, call, time);
    for (Item item : record.items()) {
      if (item.kind() == Item.REQUEST && begun != null && begun.event().fetches()) {
        requested.put(item.handle(), begun);
      }
      WindowEvent access =
          item.kind() == Item.DONE && !requested.isEmpty() ? requested.remove(item.handle()) : null;
      if (access != null) {
        // This completes all that is fetched from the target, which can hide a race but make none.
        tell(
            new WindowEvent(
                access.window(),
                call.site,
                time - call.entry,
                Event.FLUSHES_LOCALLY,
                Epoch.NONE,
                0,
                access.target(),
                null,
                null,
                0),
            0,
            0,
            time);
      }
    }
  }

  private static boolean hasPieces(Event event) {
    return event.isAccess() || event == Event.HAS_MEMORY || event == Event.ATTACHES;
  }

  /** Null for what only a later version knows, or concerns a process of another job. */
  private @Nullable WindowEvent read(Item item, Call call, @Nullable String reduction, long time) {
    MpiGroup window = rank.group(item.communicator());
    int event = item.flags() % (1 << EPOCH_SHIFT);
    int epoch = item.flags() >> EPOCH_SHIFT;
    if (window == null || event >= EVENTS.size() || epoch >= EPOCHS.size()) {
      return null;
    }
    int target = window.peer(rank.number, item.peer());
    boolean access = EVENTS.get(event).isAccess();
    return access && target == Values.NONE
        ? null
        : new WindowEvent(
            window.id(),
            call.site,
            time - call.entry,
            EVENTS.get(event),
            EPOCHS.get(epoch),
            item.handle(),
            target,
            reduction,
            access ? call.names.apply(item.tag()) : null,
            item.bytes());
  }

  private void tell(WindowEvent event, long from, long to, long time) {
    rank.job.sink.onWindow(rank.container, time, told++, event, from, to);
  }
}
