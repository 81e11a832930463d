package io.echogram.ingest.otf2;

import io.echogram.ingest.archive.Allowance;
import io.echogram.ingest.archive.Damage;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What makes one location's events global: its id mappings and its clock's offsets. */
final class LocalDefinitions {
  static final int REGION = 3;
  static final int METRIC = 5;
  static final int COMM = 6;
  static final int WINDOW = 8;
  static final int SOURCE = 9;
  static final int CONTEXT = 10;

  private static final int MAPPING_TABLE = 5;
  private static final int CLOCK_OFFSET = 6;

  /** Without {@code locals}, which is sorted, a local id is an index. */
  private record Table(int @Nullable [] locals, int[] globals) {}

  private record Offset(long time, long offset) {}

  private final @Nullable Table[] tables = new Table[CONTEXT + 1];
  private final List<Offset> offsets = new ArrayList<>();
  private boolean empty = true;

  // The stretch between two offsets that the last stamp fell in.
  private int stretch;
  private long stretchEnd = Long.MAX_VALUE;
  private long baseTime;
  private long baseOffset;
  private double slope;

  /** Most ranks have the same tables, so {@code known} keeps one copy of each. */
  void read(Otf2Records in, Allowance allowance, Map<IntBuffer, int[]> known) throws Damage {
    for (int type = in.next(); type != Otf2Records.END_OF_FILE; type = in.next()) {
      in.beginBody();
      if (type == MAPPING_TABLE) {
        empty = false;
        readTable(in, allowance, known);
      } else if (type == CLOCK_OFFSET) {
        empty = false;
        allowance.spend(0);
        offsets.add(new Offset(in.fixed64(), in.c64()));
      }
      in.endBody();
    }
    if (offsets.size() > 1) {
      enterStretch(0);
    }
  }

  boolean isEmpty() {
    return empty;
  }

  int global(int kind, int local) {
    Table table = tables[kind];
    if (table == null) {
      return local;
    }
    int index = table.locals == null ? local : Arrays.binarySearch(table.locals, local);
    return index >= 0 && index < table.globals.length ? table.globals[index] : local;
  }

  /** Interpolates as the OTF2 library does. Stamps must be given in their order. */
  long corrected(long stamp) {
    while (stamp > stretchEnd) {
      enterStretch(stretch + 1);
    }
    long drift = slope == 0 ? 0 : (long) Math.rint(slope * (double) (stamp - baseTime));
    return stamp + baseOffset + drift;
  }

  private void enterStretch(int index) {
    Offset from = offsets.get(index);
    Offset to = offsets.get(index + 1);
    stretch = index;
    stretchEnd = index + 2 == offsets.size() ? Long.MAX_VALUE : to.time;
    baseTime = from.time;
    baseOffset = from.offset;
    slope = to.time > from.time ? (double) (to.offset - from.offset) / (to.time - from.time) : 0;
  }

  private void readTable(Otf2Records in, Allowance allowance, Map<IntBuffer, int[]> known)
      throws Damage {
    int kind = in.u8();
    if (kind != REGION && (kind < METRIC || kind > CONTEXT)) {
      return;
    }
    int count = in.count(in.c64());
    if (count > (1 << 22)) {
      throw Damage.unreadable("a mapping table claims to have " + count + " entries");
    }
    boolean sparse = in.u8() != 0;
    long[] pairs = new long[count];
    for (int i = 0; i < count; i++) {
      pairs[i] = ((sparse ? in.c64() : i) << 32) | (in.c64() & 0xffffffffL);
    }
    Arrays.sort(pairs);
    tables[kind] =
        new Table(
            sparse ? column(pairs, 32, allowance, known) : null,
            column(pairs, 0, allowance, known));
  }

  private static int[] column(
      long[] pairs, int shift, Allowance allowance, Map<IntBuffer, int[]> known) {
    int[] ids = new int[pairs.length];
    Arrays.setAll(ids, i -> (int) (pairs[i] >> shift));
    return known.computeIfAbsent(
        IntBuffer.wrap(ids),
        key -> {
          allowance.spend((long) ids.length * Integer.BYTES);
          return ids;
        });
  }
}
