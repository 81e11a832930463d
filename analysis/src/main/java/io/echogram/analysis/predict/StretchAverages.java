package io.echogram.analysis.predict;

import com.carrotsearch.hppc.LongObjectHashMap;

/**
 * Evens out what changes do to short stretches of sampled work.
 *
 * <p>Say that each step spends 1 ms in {@code solve} and 1 ms in {@code pack}. Samples give half of
 * the steps to each. If {@code solve} were made faster in only those, no step would end sooner on
 * all ranks at once. So a stretch takes the mean factor of those like it, the more so the shorter
 * it is.
 */
final class StretchAverages {
  /** A stretch so long has about ten samples, and they count as much as the mean. */
  private static final double TRUSTED_NS = 5e7;

  /** The mean is over about so much work. */
  private static final double MEMORY_NS = 5e9;

  /**
   * By rank, next call and order of length: for each change the changed work, then the recorded.
   */
  private final LongObjectHashMap<double[]> sums = new LongObjectHashMap<>();

  /**
   * @param site the call that ends the stretch
   * @param work under each change, as its own samples have it; it is corrected in place
   */
  void even(int rank, int site, long length, double[] work) {
    long key = (long) rank << 40 | (site + 1L) << 8 | Long.numberOfLeadingZeros(length);
    double[] sum = sums.get(key);
    if (sum == null) {
      sum = new double[work.length + 1];
      sums.put(key, sum);
    }
    double kept = MEMORY_NS / (MEMORY_NS + (double) length);
    double own = (double) length / ((double) length + TRUSTED_NS);
    double recorded = kept * sum[work.length] + (double) length;
    sum[work.length] = recorded;
    for (int change = 0; change < work.length; change++) {
      sum[change] = kept * sum[change] + work[change];
      work[change] += (1 - own) * ((double) length * (sum[change] / recorded) - work[change]);
    }
  }
}
