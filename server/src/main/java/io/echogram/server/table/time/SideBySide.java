package io.echogram.server.table.time;

import io.echogram.analysis.measure.Cells;
import io.echogram.schemas.Values;
import io.echogram.server.table.Ranking;
import io.echogram.server.table.RowWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One section's figures from two runs, packed so that a million links fit. Counts are as they are,
 * and all else is in billionths.
 */
final class SideBySide {
  /**
   * @param mean unknown where a run lacks the row, while others are 0 there
   */
  record Metric(String name, boolean count, boolean mean) {
    static Metric count(String name) {
      return new Metric(name, true, false);
    }

    static Metric sum(String name) {
      return new Metric(name, false, false);
    }

    static Metric mean(String name) {
      return new Metric(name, false, true);
    }
  }

  private static final int KEYS = 2;
  private static final int[] NAME = {0, 1};

  private final String joint;
  private final List<Metric> metrics;
  private final List<String> words = new ArrayList<>();
  private final Map<String, Integer> ids = new HashMap<>();
  private final Cells cells;
  private final Set<String> reasons = new LinkedHashSet<>();

  /**
   * @param joint stands between the two words of a row's name
   */
  SideBySide(String joint, Metric... metrics) {
    this.joint = joint;
    this.metrics = List.of(metrics);
    cells = new Cells(KEYS, Collections.nCopies(2 * metrics.length, Cells.Fold.SUM));
  }

  /** Names with one key are one, and the first is shown. */
  int word(String key, String name) {
    return ids.computeIfAbsent(
        key,
        first -> {
          words.add(name);
          return words.size() - 1;
        });
  }

  int word(String name) {
    return word(name, name);
  }

  /**
   * @param side 0 or 1
   */
  void add(int side, int first, int second, long... values) {
    int known = cells.size();
    int cell = cells.at(first, second);
    for (int index = 0; index < values.length; index++) {
      int column = KEYS + 2 * index + side;
      if (cell == known && metrics.get(index).mean) {
        cells.set(cell, KEYS + 2 * index + 1 - side, Values.UNKNOWN);
      }
      long before = metrics.get(index).mean ? 0 : cells.get(cell, column);
      cells.set(
          cell,
          column,
          before == Values.UNKNOWN || values[index] == Values.UNKNOWN
              ? Values.UNKNOWN
              : before + values[index]);
    }
  }

  /**
   * Once both runs are read, makes the figures unknown that one lacks in some rows. They would
   * count as 0.
   *
   * @param rows chosen by the first word of their name
   * @param why as a sentence
   */
  void forget(int side, Predicate<String> rows, String why) {
    for (int cell = 0; cell < cells.size(); cell++) {
      if (rows.test(words.get(cells.rows().id(cell, 0)))) {
        for (int index = 0; index < metrics.size(); index++) {
          int column = KEYS + 2 * index + side;
          if (cells.get(cell, column) == 0 || cells.get(cell, column) == Values.UNKNOWN) {
            cells.set(cell, column, Values.UNKNOWN);
            reasons.add(why);
          }
        }
      }
    }
  }

  /** For each metric, the largest changes first. */
  void write(
      String section,
      int top,
      Predicate<String> wanted,
      boolean comparable,
      Function<Metric, @Nullable String> notes,
      RowWriter out) {
    for (int index = 0; index < metrics.size(); index++) {
      Metric metric = metrics.get(index);
      int a = KEYS + 2 * index;
      for (int cell : wanted.test(metric.name) ? largest(a, top) : new int[0]) {
        long change = comparable ? change(cell, a) : Values.UNKNOWN;
        out.text(section).text(name(cell)).text(metric.name);
        for (long figure : new long[] {cells.get(cell, a), cells.get(cell, a + 1), change}) {
          if (metric.count) {
            out.integer(figure);
          } else {
            out.seconds(figure);
          }
        }
        out.real(
                change == Values.UNKNOWN
                    ? Double.NaN
                    : (double) change / Math.abs((double) cells.get(cell, a)))
            .text(note(notes.apply(metric), change(cell, a) == Values.UNKNOWN));
      }
    }
  }

  private @Nullable String note(@Nullable String own, boolean unknown) {
    return !unknown || reasons.isEmpty()
        ? own
        : (own == null ? "" : own + " ") + String.join(" ", reasons);
  }

  private int[] largest(int column, int top) {
    long[] sizes = new long[cells.size()];
    Arrays.setAll(
        sizes,
        cell ->
            change(cell, column) == Values.UNKNOWN
                // After all changes, by the figure that is known.
                ? Long.MAX_VALUE
                    - Math.max(0, Math.max(cells.get(cell, column), cells.get(cell, column + 1)))
                : -Math.abs(change(cell, column)));
    return Ranking.first(
        sizes.length,
        top,
        (a, b) ->
            sizes[a] != sizes[b]
                ? Long.compare(sizes[a], sizes[b])
                : cells.rows().compare(a, b, NAME));
  }

  private long change(int cell, int a) {
    return cells.get(cell, a) == Values.UNKNOWN || cells.get(cell, a + 1) == Values.UNKNOWN
        ? Values.UNKNOWN
        : cells.get(cell, a + 1) - cells.get(cell, a);
  }

  private @Nullable String name(int cell) {
    int first = cells.rows().id(cell, 0);
    int second = cells.rows().id(cell, 1);
    return first == Values.NONE
        ? null
        : words.get(first) + (second == Values.NONE ? "" : joint + words.get(second));
  }
}
