package io.echogram.analysis.path;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntStack;
import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.WaitRow;
import io.echogram.analysis.run.Page;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RivalWaits;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Doubts;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Follows waits back to the ranks that began them. A rank that made another wait passes the blame
 * on as far as it had itself been waiting since the two were last in step; the rest is its own.
 */
public final class Culprits {
  /**
   * @param caused nanoseconds of waiting that go back to the rank, directly or through others
   * @param worst the time that it kept another waiting with the gravest effect
   */
  public record Culprit(int rank, long caused, CriticalPath.Step worst) {}

  /** The first waits of a longer run stand for the rest. */
  private static final int MOST_WAITS = 1 << 18;

  private static final int RANK = 0;
  private static final int CAUSE = 1;
  private static final int KIND = 2;
  private static final int START = 3;
  private static final int END = 4;

  /** The same rank's wait before this one, and the cause's last that ended by its end; or NONE. */
  private static final int BEFORE = 5;

  private static final int CAUSES_LAST = 6;

  private static final int FARTHEST_BACK = 64;

  private final Rows waits = new Rows(7);

  /** Reads the waits that all ranks have been read up to. */
  public Culprits(RunView run) {
    Doubts doubts = Doubts.of(run);
    Query settled = run.settled(Query.ALL);
    Rows found = new Rows(5);
    Consumer<Rows> reader =
        rows -> {
          for (WaitRow wait = new WaitRow(rows); wait.next(); ) {
            if (wait.start() < settled.to()
                && wait.cause() != wait.rank()
                && !doubts.isMisjoined(wait.kind(), wait.site())) {
              found.add(wait.rank(), wait.cause(), wait.kind(), wait.start(), wait.end());
            }
          }
        };
    Stream.concat(run.pages(Fact.WAITS).stream(), RivalWaits.pages(run).stream())
        .sorted(Comparator.comparingLong(Page::first))
        .takeWhile(page -> found.size() < MOST_WAITS)
        .forEach(page -> reader.accept(page.rows().get()));
    link(joined(found));
  }

  /** The ranks behind the waits of one kind, the worst first. */
  public List<Culprit> of(int kind) {
    double[] blame = new double[waits.size()];
    Map<Integer, Double> caused = new TreeMap<>();
    Map<Integer, Integer> worst = new HashMap<>();
    for (int wait = waits.size() - 1; wait >= 0; wait--) {
      blame[wait] += waits.get(wait, KIND) == kind ? length(wait) : 0;
      if (blame[wait] > 0) {
        passOn(wait, blame);
        caused.merge(waits.id(wait, CAUSE), blame[wait], Double::sum);
        worst.merge(
            waits.id(wait, CAUSE), wait, (one, other) -> blame[other] >= blame[one] ? other : one);
      }
    }
    List<Culprit> all = new ArrayList<>();
    worst.forEach(
        (rank, wait) ->
            all.add(
                new Culprit(
                    rank,
                    Math.round(caused.getOrDefault(rank, 0.0)),
                    new CriticalPath.Step(waits.get(wait, START), waits.get(wait, END), rank))));
    all.sort(
        Comparator.comparingLong((Culprit each) -> -each.caused).thenComparingInt(Culprit::rank));
    return all;
  }

  /** Moves what the cause's own waits explain to those, the latest first. */
  private void passOn(int wait, double[] blame) {
    int before = waits.id(wait, BEFORE);
    long inStep = before == Values.NONE ? Long.MIN_VALUE : waits.get(before, END);
    double perNano = blame[wait] / length(wait);
    long left = length(wait);
    int earlier = waits.id(wait, CAUSES_LAST);
    for (int steps = 0; earlier != Values.NONE && left > 0 && steps < FARTHEST_BACK; steps++) {
      if (waits.get(earlier, END) <= inStep || waits.get(earlier, CAUSE) == waits.get(wait, RANK)) {
        break;
      }
      long part =
          Math.min(left, waits.get(earlier, END) - Math.max(inStep, waits.get(earlier, START)));
      blame[earlier] += part * perNano;
      left -= part;
      earlier = waits.id(earlier, BEFORE);
    }
    blame[wait] = left * perNano;
  }

  /**
   * Polls and the call that ends them are two rows, of which only the second ends as the cause
   * comes.
   */
  private static Rows joined(Rows found) {
    Rows whole = new Rows(found.width());
    for (int row : found.order(RANK, START, END, CAUSE, KIND)) {
      int last = whole.size() - 1;
      if (last >= 0
          && whole.get(last, END) == found.get(row, START)
          && IntStream.of(RANK, CAUSE, KIND)
              .allMatch(column -> whole.get(last, column) == found.get(row, column))) {
        whole.set(last, END, found.get(row, END));
      } else {
        whole.add(
            found.get(row, RANK),
            found.get(row, CAUSE),
            found.get(row, KIND),
            found.get(row, START),
            found.get(row, END));
      }
    }
    return whole;
  }

  /** Puts the waits in an order in which each follows all that it can pass blame to. */
  private void link(Rows found) {
    IntIntHashMap latest = new IntIntHashMap();
    int[] order = found.order(END, RANK, START, CAUSE, KIND);
    for (int from = 0, to = 0; from < order.length; from = to) {
      // Of the waits that end at one instant, the cause of one may be in another.
      Map<Integer, Integer> together = new LinkedHashMap<>();
      for (; to < order.length && found.get(order[to], END) == found.get(order[from], END); to++) {
        together.putIfAbsent(found.id(order[to], RANK), order[to]);
      }
      for (Integer first : List.copyOf(together.keySet())) {
        IntStack chain = new IntStack();
        for (Integer row = together.remove(first);
            row != null;
            row = together.remove(found.id(row, CAUSE))) {
          chain.push(row);
        }
        while (!chain.isEmpty()) {
          int row = chain.pop();
          int rank = found.id(row, RANK);
          int cause = found.id(row, CAUSE);
          latest.put(
              rank,
              waits.add(
                  rank,
                  cause,
                  found.get(row, KIND),
                  found.get(row, START),
                  found.get(row, END),
                  latest.getOrDefault(rank, Values.NONE),
                  latest.getOrDefault(cause, Values.NONE)));
        }
      }
    }
  }

  private long length(int wait) {
    return waits.get(wait, END) - waits.get(wait, START);
  }
}
