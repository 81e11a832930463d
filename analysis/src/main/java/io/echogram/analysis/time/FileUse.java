package io.echogram.analysis.time;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.time.FileTotals;
import io.echogram.analysis.measure.time.WaitPlaces;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * What one rank did with one file from one site.
 *
 * @param time in nanoseconds, without the waits for other ranks in MPI-IO's collectives
 */
public record FileUse(
    int rank,
    String file,
    int site,
    long reads,
    long readBytes,
    long writes,
    long writtenBytes,
    long time) {
  private static final int BUSY = 2;
  private static final int WAITING = 3;

  /** Those of the query's range and rank, the longest first. */
  public static List<FileUse> of(RunView run, Query query) {
    Rows files = run.cells(FileTotals.MEASURE, query).rows();
    if (files.isEmpty()) {
      return List.of();
    }
    // Waits are known by site, so the files of one site share them.
    Cells sites = new Cells(2, List.of(Cells.Fold.SUM, Cells.Fold.SUM));
    for (int row = 0; row < files.size(); row++) {
      sites.add(site(sites, files, row), BUSY, files.get(row, FileTotals.BUSY));
    }
    run.unmerged(
        WaitPlaces.MEASURE,
        query,
        (waits, row) ->
            sites.add(
                sites.at(waits.get(row, WaitPlaces.RANK), waits.get(row, WaitPlaces.SITE)),
                WAITING,
                waits.get(row, WaitPlaces.TIME)));
    Catalog names = run.catalog();
    List<FileUse> all = new ArrayList<>();
    for (int row = 0; row < files.size(); row++) {
      int site = site(sites, files, row);
      double waiting =
          (double) sites.get(site, WAITING) / (double) Math.max(1, sites.get(site, BUSY));
      all.add(
          new FileUse(
              files.id(row, FileTotals.RANK),
              String.valueOf(names.text(files.get(row, FileTotals.FILE))),
              files.id(row, FileTotals.SITE),
              files.get(row, FileTotals.READS),
              files.get(row, FileTotals.READ_BYTES),
              files.get(row, FileTotals.WRITES),
              files.get(row, FileTotals.WRITTEN_BYTES),
              Math.round((double) files.get(row, FileTotals.BUSY) * Math.max(0, 1 - waiting))));
    }
    all.sort(
        Comparator.comparingLong((FileUse use) -> -use.time)
            .thenComparingInt(FileUse::rank)
            .thenComparing(FileUse::file)
            .thenComparing(use -> names.function(use.site) + names.source(use.site)));
    return all;
  }

  public long bytes() {
    return readBytes + writtenBytes;
  }

  public long accesses() {
    return reads + writes;
  }

  private static int site(Cells sites, Rows files, int row) {
    return sites.at(files.get(row, FileTotals.RANK), files.get(row, FileTotals.SITE));
  }
}
