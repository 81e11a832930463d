package io.echogram.analysis.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** For each byte of one rank's window, the latest accesses of each kind and origin. */
final class AccessedBytes {
  /** Each list holds from its key up to the next key. */
  private final NavigableMap<Long, List<WindowAccess>> from =
      new TreeMap<>(Map.of(Long.MIN_VALUE, List.of()));

  /** Adds an access, and shows the earlier ones that share bytes with it. */
  void add(WindowAccess access, Consumer<WindowAccess> overlapping) {
    if (access.to <= access.from) {
      return;
    }
    divideAt(access.from);
    divideAt(access.to);
    for (Map.Entry<Long, List<WindowAccess>> range :
        from.subMap(access.from, access.to).entrySet()) {
      List<WindowAccess> kept = new ArrayList<>(range.getValue().size() + 1);
      for (WindowAccess earlier : range.getValue()) {
        overlapping.accept(earlier);
        if (!access.supersedes(earlier)) {
          kept.add(earlier);
        }
      }
      kept.add(access);
      range.setValue(kept);
    }
  }

  /** How many accesses it holds, with each once for every range that it covers. */
  long size() {
    return from.values().stream().mapToLong(List::size).sum();
  }

  private void divideAt(long offset) {
    from.put(offset, from.floorEntry(offset).getValue());
  }
}
