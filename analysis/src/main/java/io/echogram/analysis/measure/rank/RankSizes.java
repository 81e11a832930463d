package io.echogram.analysis.measure.rank;

import static io.echogram.analysis.measure.Cells.Fold.REAL_SUM;
import static io.echogram.analysis.measure.Cells.Fold.SUM;

import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.RollUp;
import io.echogram.schemas.rows.Rows;
import java.util.List;

/** {@link Sizes} by rank, whoever was at the other end. */
public final class RankSizes extends RollUp {
  public static final RankSizes MEASURE = new RankSizes();

  public static final int RANK = 0;
  public static final int SIZE = 1;

  /** These three are as in {@link Sizes}, for what the rank sent. */
  public static final int SENT = 2;

  public static final int TIMED = 3;
  public static final int TRANSFER = 4;
  public static final int RECEIVED = 5;

  private RankSizes() {
    super(55, Sizes.MEASURE, List.of(Key.RANK, Key.OTHER), List.of(SUM, SUM, REAL_SUM, SUM));
  }

  @Override
  public void addUp(Rows links, Cells cells) {
    for (int link = 0; link < links.size(); link++) {
      long size = links.get(link, Sizes.SIZE);
      long messages = links.get(link, Sizes.MESSAGES);
      if ((links.get(link, Sizes.ENDS) & Sizes.SENT) != 0) {
        int cell = cells.at(links.get(link, Sizes.SENDER), size);
        cells.add(cell, SENT, messages);
        cells.add(cell, TIMED, links.get(link, Sizes.TIMED));
        cells.addReal(cell, TRANSFER, links.real(link, Sizes.TRANSFER));
      }
      if ((links.get(link, Sizes.ENDS) & Sizes.RECEIVED) != 0) {
        cells.add(cells.at(links.get(link, Sizes.RECEIVER), size), RECEIVED, messages);
      }
    }
  }
}
