package io.echogram.ingest.record;

import static io.echogram.schemas.Values.NONE;

import com.carrotsearch.hppc.LongObjectHashMap;
import io.echogram.ingest.progress.Progress;
import io.echogram.ingest.trace.TraceSink.VariableKind;
import io.echogram.schemas.Limits;
import io.echogram.schemas.anomaly.TraceAnomalies;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Layout.Reading;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns readings into spans: a variable's level until it changes, a counter's increase. */
final class Variables {
  private static final class Series {
    final int container;
    final int variable;
    long time;
    double value;

    /** Whether a level holds that has not been written yet. */
    boolean open;

    Series(int container, int variable, long time) {
      this.container = container;
      this.variable = variable;
      this.time = time;
    }
  }

  private final List<VariableKind> kinds = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private final LongObjectHashMap<Series> series = new LongObjectHashMap<>();
  private final Map<Integer, List<Series>> byContainer = new LinkedHashMap<>();
  private final long[] row = new long[Reading.WIDTH];
  private final Batcher batcher;
  private final Dictionary dictionary;
  private final Anomalies anomalies;
  private final Progress progress;

  Variables(Batcher batcher, Dictionary dictionary, Anomalies anomalies, Progress progress) {
    this.progress = progress;
    this.batcher = batcher;
    this.dictionary = dictionary;
    this.anomalies = anomalies;
  }

  int add(String name, String unit, VariableKind kind) {
    dictionary.variable(name, unit, kind != VariableKind.LEVEL);
    kinds.add(kind);
    names.add(name);
    return kinds.size() - 1;
  }

  int size() {
    return series.size();
  }

  void reading(int container, int lane, int variable, long time, double value) {
    long key = (lane == NONE ? -1L - container : lane) << 32 | variable;
    Series one = series.get(key);
    if (one == null) {
      if (series.size() == Limits.NAMES) {
        throw dictionary.tooMany(Limits.NAMES, "series of values");
      }
      one = new Series(container, variable, time);
      series.put(key, one);
      byContainer.computeIfAbsent(container, id -> new ArrayList<>(2)).add(one);
    }
    if (time < one.time) {
      stepBack(one, time, value);
    }
    VariableKind kind = kinds.get(variable);
    double news = kind == VariableKind.ACCUMULATED ? value - one.value : value;
    progress.reading(names.get(variable), container, lane, time, news);
    if (kind != VariableKind.LEVEL) {
      write(one, time, kind == VariableKind.INCREMENT ? value : value - one.value, 1);
    }
    if (one.open && time > one.time) {
      write(one, time, one.value, 0);
    }
    one.open = kind == VariableKind.LEVEL || kind == VariableKind.READING;
    one.time = Math.max(time, one.time);
    one.value = value;
  }

  /**
   * SimGrid adds an activity's use to a variable when it is over, stamped with its start. The spans
   * since then are written already, so one more span, on top of them, holds the change.
   */
  private void stepBack(Series one, long time, double value) {
    if (!one.open) {
      anomalies.count(TraceAnomalies.TIME_STEPS_BACK, "a value is older than the one before it");
      return;
    }
    anomalies.count(TraceAnomalies.BACKDATED_VALUE, "a change is older than the one before it");
    fill(row, one, one.time, value - one.value, 0)[Reading.START] = time;
    batcher.add(Layout.READINGS, one.container, row);
  }

  void close(int container, long time) {
    for (Series one : byContainer.getOrDefault(container, List.of())) {
      if (one.open) {
        write(one, time, one.value, 0);
        one.open = false;
      }
    }
  }

  void closeAll(long time) {
    byContainer.keySet().forEach(container -> close(container, time));
  }

  /** Describes the levels that hold, as if they ended now. */
  void snapshot(long time) {
    long[] open = new long[Reading.WIDTH];
    for (List<Series> all : byContainer.values()) {
      for (Series one : all) {
        if (one.open) {
          batcher.addOpen(Layout.OPEN_READINGS, one.container, fill(open, one, time, one.value, 0));
        }
      }
    }
  }

  private void write(Series one, long until, double value, int counter) {
    batcher.add(Layout.READINGS, one.container, fill(row, one, until, value, counter));
  }

  private static long[] fill(long[] row, Series one, long until, double value, int counter) {
    row[Reading.CONTAINER] = one.container;
    row[Reading.VARIABLE] = one.variable;
    row[Reading.START] = one.time;
    row[Reading.END] = Math.max(until, one.time);
    row[Reading.VALUE] = Double.doubleToLongBits(value);
    row[Reading.COUNTER] = counter;
    return row;
  }
}
