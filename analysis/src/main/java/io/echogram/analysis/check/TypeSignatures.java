package io.echogram.analysis.check;

import com.carrotsearch.hppc.LongLongHashMap;
import io.echogram.analysis.run.Catalog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Compares type signatures: the sequences of predefined types that datatypes stand for. Each is a
 * text of its period, as in {@code MPI_INT:4:2,MPI_DOUBLE:8:1}: type, size and count of each run.
 */
final class TypeSignatures {
  private record Run(String type, long size, long count) {}

  private static final Pattern RUN = Pattern.compile("([^:,]+):([1-9]\\d{0,3}):([1-9]\\d{0,13})");
  private static final int MOST_STEPS = 1 << 16;

  private final Catalog names;
  private final Map<Integer, List<Run>> periods = new HashMap<>();
  private final LongLongHashMap agreements = new LongLongHashMap();

  TypeSignatures(Catalog names) {
    this.names = names;
  }

  /** Whether two signatures, given as text ids, differ within so many bytes. */
  boolean clash(int one, int other, long bytes) {
    if (one == other) {
      return false;
    }
    long key = (long) one << Integer.SIZE | Integer.toUnsignedLong(other);
    if (!agreements.containsKey(key)) {
      agreements.put(
          key,
          isPacked(one) || isPacked(other)
              ? Long.MAX_VALUE
              : agreement(period(one), period(other)));
    }
    return agreements.get(key) < bytes;
  }

  /** MPI_PACKED stands for any types, and may add bytes of its own. */
  boolean isPacked(int type) {
    return period(type).stream().anyMatch(run -> run.type.equals("MPI_PACKED"));
  }

  /** As in "10 MPI_INT (40 bytes)". */
  String describe(int type, long bytes) {
    List<Run> period = period(type);
    String size = Phrases.count(bytes, "byte");
    if (period.size() == 1 && bytes % period.get(0).size == 0) {
      return bytes / period.get(0).size + " " + period.get(0).type + " (" + size + ")";
    }
    return period.isEmpty()
        ? size
        : size
            + " of {"
            + Phrases.list(period.stream().map(run -> run.count + " " + run.type).toList(), ", ")
            + "}";
  }

  /** Empty if it is not known. */
  private List<Run> period(int type) {
    return periods.computeIfAbsent(
        type,
        id ->
            RUN.matcher(Objects.toString(names.text(id), ""))
                .results()
                .map(
                    run ->
                        new Run(
                            run.group(1),
                            Long.parseLong(run.group(2)),
                            Long.parseLong(run.group(3))))
                .toList());
  }

  /** For how many bytes they are the same. */
  private static long agreement(List<Run> one, List<Run> other) {
    if (one.isEmpty() || other.isEmpty()) {
      return Long.MAX_VALUE;
    }
    long bytes = 0;
    long usedOfOne = 0;
    long usedOfOther = 0;
    for (int step = 0, a = 0, b = 0; step < MOST_STEPS; step++) {
      Run left = one.get(a % one.size());
      Run right = other.get(b % other.size());
      if (!left.type.equals(right.type)) {
        return bytes;
      }
      if (one.size() == 1 && other.size() == 1) {
        break;
      }
      long count =
          Math.min(
              one.size() == 1 ? Long.MAX_VALUE : left.count - usedOfOne,
              other.size() == 1 ? Long.MAX_VALUE : right.count - usedOfOther);
      bytes += count * left.size;
      usedOfOne += count;
      usedOfOther += count;
      if (usedOfOne >= left.count) {
        a++;
        usedOfOne = 0;
      }
      if (usedOfOther >= right.count) {
        b++;
        usedOfOther = 0;
      }
    }
    return Long.MAX_VALUE;
  }
}
