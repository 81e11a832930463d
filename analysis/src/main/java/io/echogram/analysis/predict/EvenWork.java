package io.echogram.analysis.predict;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import io.echogram.analysis.measure.Cells;
import io.echogram.schemas.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Spreads work evenly over the ranks, in each phase between two collectives that hold them all. A
 * piece is a rank's work before one call that communicates. One replay {@linkplain #add adds} all
 * pieces, and later ones ask what becomes of them.
 *
 * <p>Moved work keeps its place in the program. If rank 0 computes forces for 1 s and then packs
 * for 10 ms, while rank 1 only packs, then rank 1 gets 0.5 s before its first exchange and none
 * before its second. Where all ranks make the same calls, each piece becomes the mean of the
 * ranks'. Else the work before each call site does. Sites at which some rank has hardly any work
 * count as one, and a rank that has hardly any at all of those gets its share where it spent its
 * time in MPI.
 */
final class EvenWork {
  /**
   * @param ordinal its place among the rank's pieces of the phase
   * @param site of the call that follows it, which took {@code inMpi} nanoseconds
   */
  record Piece(int rank, int phase, int ordinal, int site, double work, long inMpi) {}

  /** Beyond so many shifts, which is rare, later phases do not tell sites apart. */
  private static final int MOST_SHIFTS = 1 << 20;

  /** The site of a rank's totals, and of its shift for each nanosecond in MPI. */
  private static final long ALL_SITES = Long.MIN_VALUE;

  // Of a phase's cells, by rank and site.
  private static final int WORK = 2;
  private static final int IN_MPI = 3;
  private static final int SEQUENCE = 4;

  /** By phase, rank and site: the share by which the work there grows. */
  private static final int SHIFT = 3;

  /** Of the mean rank's work. */
  private static final double HARDLY_ANY = 0.1;

  /** A phase that some rank is still in. */
  private static final class Open {
    final DoubleArrayList byOrdinal = new DoubleArrayList();
    final Cells cells = new Cells(2, List.of(Cells.Fold.REAL_SUM, Cells.Fold.SUM, Cells.Fold.SUM));
  }

  private final int ranks;
  private final List<Open> open = new ArrayList<>();

  /** By closed phase: where its means begin, or NONE if its ranks make different calls. */
  private final IntArrayList firstMeans = new IntArrayList();

  private final DoubleArrayList means = new DoubleArrayList();
  private final Cells shifts = new Cells(3, List.of(Cells.Fold.REAL_SUM));
  private int phasesWithSites = Integer.MAX_VALUE;

  EvenWork(int ranks) {
    this.ranks = ranks;
  }

  void add(Piece piece) {
    // A rank can be only one phase ahead of another.
    closeBefore(piece.phase - 1);
    while (firstMeans.size() + open.size() <= piece.phase) {
      if (shifts.size() > MOST_SHIFTS) {
        phasesWithSites = Math.min(phasesWithSites, firstMeans.size() + open.size());
      }
      open.add(new Open());
    }
    if (piece.phase < firstMeans.size()) {
      return;
    }
    Open phase = open.get(piece.phase - firstMeans.size());
    phase.byOrdinal.resize(Math.max(phase.byOrdinal.size(), piece.ordinal + 1));
    phase.byOrdinal.buffer[piece.ordinal] += piece.work;
    for (long site : new long[] {site(piece), ALL_SITES}) {
      int cell = phase.cells.at(piece.rank, site);
      phase.cells.addReal(cell, WORK, piece.work);

      phase.cells.add(cell, IN_MPI, piece.inMpi + 1);
      phase.cells.set(
          cell, SEQUENCE, 1_000_003 * (phase.cells.get(cell, SEQUENCE) + 1) + piece.site);
    }
  }

  /** How long a piece takes when the work is even. */
  double even(Piece piece) {
    closeBefore(piece.phase + 1);
    int first = firstMeans.get(piece.phase);
    if (first != Values.NONE) {
      return means.get(first + piece.ordinal);
    }
    double inMpi = (double) (piece.inMpi + 1);
    return piece.work * (1 + shift(piece, site(piece))) + inMpi * shift(piece, ALL_SITES);
  }

  private double shift(Piece piece, long site) {
    int cell = shifts.find(piece.phase, piece.rank, site, 0);
    return cell < 0 ? 0 : shifts.rows().real(cell, SHIFT);
  }

  private long site(Piece piece) {
    return piece.phase < phasesWithSites ? piece.site : 0;
  }

  private void closeBefore(int phase) {
    while (firstMeans.size() < phase) {
      Open closed = open.isEmpty() ? new Open() : open.remove(0);
      Cells cells = closed.cells;
      long[] sequences =
          IntStream.range(0, cells.size())
              .filter(cell -> cells.get(cell, 1) == ALL_SITES)
              .mapToLong(cell -> cells.get(cell, SEQUENCE))
              .toArray();
      if (sequences.length == ranks
          && Arrays.stream(sequences).allMatch(each -> each == sequences[0])) {
        firstMeans.add(means.size());
        for (int ordinal = 0; ordinal < closed.byOrdinal.size(); ordinal++) {
          means.add(closed.byOrdinal.get(ordinal) / ranks);
        }
      } else {
        shiftBySite(firstMeans.size(), cells);
        firstMeans.add(Values.NONE);
      }
    }
  }

  private void shiftBySite(int phase, Cells cells) {
    Map<Long, DoubleSummaryStatistics> sites = new HashMap<>();
    int[] order = cells.rows().order(0, 1);
    for (int cell : order) {
      sites
          .computeIfAbsent(cells.get(cell, 1), site -> new DoubleSummaryStatistics())
          .accept(cells.rows().real(cell, WORK));
    }
    double allPooled = sites.getOrDefault(ALL_SITES, new DoubleSummaryStatistics()).getSum();
    sites.remove(ALL_SITES);
    sites
        .values()
        .removeIf(
            site -> site.getCount() < ranks || site.getMin() <= HARDLY_ANY * site.getAverage());
    double meanPooled =
        (allPooled - sites.values().stream().mapToDouble(DoubleSummaryStatistics::getSum).sum())
            / ranks;
    Map<Long, Double> pooled = new HashMap<>();
    for (int cell : order) {
      if (cells.get(cell, 1) != ALL_SITES && !sites.containsKey(cells.get(cell, 1))) {
        pooled.merge(cells.get(cell, 0), cells.rows().real(cell, WORK), Double::sum);
      }
    }
    for (int cell : order) {
      DoubleSummaryStatistics common = sites.get(cells.get(cell, 1));
      double own = pooled.getOrDefault(cells.get(cell, 0), 0.0);
      boolean scales = own > Math.max(0, HARDLY_ANY * meanPooled);
      double shift;
      if (cells.get(cell, 1) == ALL_SITES) {
        shift = scales ? 0 : (meanPooled - own) / (double) cells.get(cell, IN_MPI);
      } else if (common != null) {
        shift = common.getAverage() / cells.rows().real(cell, WORK) - 1;
      } else {
        shift = scales ? meanPooled / own - 1 : 0;
      }
      if (shift != 0) {
        shifts.addReal(shifts.at(phase, cells.get(cell, 0), cells.get(cell, 1)), SHIFT, shift);
      }
    }
  }
}
