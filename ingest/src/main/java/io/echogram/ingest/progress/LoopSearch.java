package io.echogram.ingest.progress;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import io.echogram.ingest.progress.Sites.Operations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds a thread's latest calls, and finds the shortest loop in them that takes most of their time.
 *
 * <p>Say that a program exchanges with two neighbours, computes, and reduces every tenth step:
 * {@code X X . . X X . . X X . . R X X}. From one X to the next there is now nothing and now a
 * computation, so X alone marks no step. Every second X does, since nine in ten of those cycles are
 * alike. R marks a loop too, but one with fewer steps.
 */
final class LoopSearch {
  /**
   * @param call what identifies the marker among the calls
   * @param span the time from its first call to its last
   * @param workBefore the work that comes right before its calls
   */
  record Found(int call, int site, int callsPerStep, int steps, long span, long workBefore) {}

  /** How unlike the cycles between a marker's calls are to those some calls later, from 0 to 1. */
  private record Difference(double byCount, double byTime, double inLength) {
    /** A loop over neighbours has few odd cycles too, but those have nearly all its time. */
    boolean hasSameCalls() {
      return byCount <= 0.45 && byTime <= 0.75;
    }
  }

  private static final int MOST_CALLS_PER_STEP = 32;
  private static final int MOST_COMPARED = 256;

  /** Cycles that differ in length by more than this are bursts, with the work between them. */
  private static final double BURSTS = 0.7;

  /** A longer step explains the bursts if it takes this much off their difference. */
  private static final double EXPLAINED = 0.3;

  /** Waiting says little about a loop's shape, but a simulation may have no other time. */
  private static final int WORK_PER_WAIT = 16;

  /** Less work than this between two calls only prepares the second. */
  private static final long LEAST_COMPUTATION_NS = 10_000;

  /** The low bits of a call tell its callers apart, and the others are its site. */
  private static final int CALLER_BITS = 11;

  private final IntArrayList calls = new IntArrayList(0);
  private final LongArrayList times = new LongArrayList(0);
  private final LongArrayList works = new LongArrayList(0);

  static int call(int site, long callers) {
    return site << CALLER_BITS | (int) (callers & ((1 << CALLER_BITS) - 1));
  }

  /**
   * @param work the thread's time outside communication so far
   */
  void add(int call, long time, long work) {
    calls.add(call);
    times.add(time);
    works.add(work);
  }

  int size() {
    return calls.size();
  }

  long span() {
    return calls.isEmpty() ? 0 : times.get(times.size() - 1) - times.get(0);
  }

  void clear() {
    calls.elementsCount = 0;
    times.elementsCount = 0;
    works.elementsCount = 0;
  }

  /** Gives a loop the calls of its marker, and frees them all. */
  void replay(Found found, Loop loop) {
    for (int at = 0; at < calls.size(); at++) {
      if (calls.get(at) == found.call) {
        loop.mark(times.get(at), works.get(at));
      }
    }
    calls.release();
    times.release();
    works.release();
  }

  /**
   * @param known whether a call has marked steps before, which keeps a loop to one marker
   */
  @Nullable Found find(int leastSteps, IntPredicate known, Sites sites) {
    long[] hashes = new long[calls.size() + 1];
    Map<Integer, IntArrayList> places = new LinkedHashMap<>();
    for (int at = 0; at < calls.size(); at++) {
      long mixed = (calls.get(at) + 1L) * 0x9E3779B97F4A7C15L;
      hashes[at + 1] = hashes[at] + (mixed ^ mixed >>> 29);
      places.computeIfAbsent(calls.get(at), first -> new IntArrayList()).add(at);
    }
    int[] bursts = bursts(sites);
    List<Found> loops = new ArrayList<>();
    places.forEach(
        (call, at) -> {
          int each = callsPerStep(at, hashes, callsPerBurst(at, bursts), leastSteps);
          if (each > 0) {
            long span = times.get(at.get(at.size() - 1)) - times.get(at.get(0));
            loops.add(
                new Found(
                    call, call >>> CALLER_BITS, each, at.size() / each, span, workBefore(at)));
          }
        });
    // The loops of a set-up can have more turns than the main loop has had so far.
    long longest = loops.stream().mapToLong(Found::span).max().orElse(0);
    loops.removeIf(loop -> loop.span < longest / 2);
    int most = loops.stream().mapToInt(Found::steps).max().orElse(0);
    return loops.stream()
        .filter(loop -> loop.steps >= most - 1 - most / 32)
        .max(
            Comparator.comparing((Found loop) -> known.test(loop.call))
                .thenComparing(loop -> loop.callsPerStep == 1)
                // Users know their loop by its collective.
                .thenComparing(loop -> sites.role(loop.site).collective())
                .thenComparingLong(Found::workBefore))
        .orElse(null);
  }

  /**
   * Numbers the calls so that those of one burst share a number: calls that all start operations,
   * or all complete them, with no computation between them. Such a burst is only half of an
   * exchange, so it holds no steps, however much of the time it takes.
   */
  private int[] bursts(Sites sites) {
    int[] bursts = new int[calls.size()];
    Operations before = Operations.NONE;
    int burst = 0;
    for (int at = 0; at < calls.size(); at++) {
      Operations now = sites.role(calls.get(at) >>> CALLER_BITS).operations();
      if (now == Operations.NONE
          || now != before
          || works.get(at) - works.get(at - 1) >= LEAST_COMPUTATION_NS) {
        burst++;
      }
      bursts[at] = burst;
      before = now;
    }
    return bursts;
  }

  private static int callsPerBurst(IntArrayList places, int[] bursts) {
    int count = 1;
    for (int at = 1; at < places.size(); at++) {
      count += bursts[places.get(at)] == bursts[places.get(at - 1)] ? 0 : 1;
    }
    return Math.round((float) places.size() / count);
  }

  /** After how many of a call's occurrences the pattern repeats; 0 if it does not. */
  private int callsPerStep(IntArrayList places, long[] hashes, int leastCalls, int leastSteps) {
    int least = 0;
    double inBursts = 0;
    for (int lag = leastCalls;
        lag <= Math.min(MOST_CALLS_PER_STEP, places.size() / leastSteps);
        lag++) {
      Difference difference = difference(places, hashes, lag);
      if (!difference.hasSameCalls()) {
        continue;
      }
      if (least == 0 ? difference.inLength <= BURSTS : difference.inLength < inBursts - EXPLAINED) {
        return lag;
      }
      if (least == 0) {
        least = lag;
        inBursts = difference.inLength;
      }
    }
    return least;
  }

  private Difference difference(IntArrayList places, long[] hashes, int lag) {
    int last = places.size() - 1 - lag;
    int first = Math.max(0, last - MOST_COMPARED);
    int unlike = 0;
    double unlikeTime = 0;
    double apart = 0;
    double all = 0;
    for (int at = first; at < last; at++) {
      double one = length(places.get(at), places.get(at + 1));
      double other = length(places.get(at + lag), places.get(at + lag + 1));
      all += one + other;
      apart += Math.abs(one - other);
      if (hashes[places.get(at + 1)] - hashes[places.get(at)]
          != hashes[places.get(at + lag + 1)] - hashes[places.get(at + lag)]) {
        unlike++;
        unlikeTime += one + other;
      }
    }
    return new Difference((double) unlike / (last - first), unlikeTime / all, apart / all);
  }

  private double length(int from, int to) {
    return 1.0
        + (double) Math.max(0, works.get(to) - works.get(from))
        + (double) (times.get(to) - times.get(from)) / WORK_PER_WAIT;
  }

  private long workBefore(IntArrayList places) {
    long work = 0;
    for (int at = 1; at < places.size(); at++) {
      work += works.get(places.get(at)) - works.get(places.get(at) - 1);
    }
    return work;
  }
}
