package io.echogram.analysis.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.Message;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.measure.message.Traffic;
import io.echogram.schemas.rows.Packed;
import io.echogram.schemas.rows.Packing;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class SliceTest {
  private static final Measure MEASURE = Latencies.BY_WINDOW_AND_LINK;

  @Property(tries = 40, seed = "1")
  void slicesOfAnySizeGiveEveryLinkWindowOnceAndInOrder(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 300) int budget) {
    Random random = new Random(seed);
    Map<String, Long> expected = new TreeMap<>();
    List<Page> pages = new ArrayList<>();
    for (long width : List.of(1L, 5L, 10L, 10L, 50L)) {
      Rows messages = new Rows(Message.WIDTH);
      for (int i = 0; i < 200; i++) {
        int row = messages.add(new long[Message.WIDTH]);
        messages.set(row, Message.SENDER, random.nextInt(9));
        messages.set(row, Message.RECEIVER, random.nextInt(3));
        messages.set(row, Message.RECEIVED, random.nextInt(400));
        expected.merge(
            messages.get(row, Message.RECEIVED) / 50
                + " "
                + messages.get(row, Message.SENDER)
                + " "
                + messages.get(row, Message.RECEIVER),
            1L,
            Long::sum);
      }
      Cells cells = MEASURE.newCells();
      MEASURE.add(Fact.MESSAGES, messages, Scope.all(width), cells);
      byte[] packed = Packing.pack(cells.rows(), 0, cells.size());
      pages.add(new Page(0, 399, width, () -> new Packed(packed, 0)));
    }

    List<Map.Entry<String, Long>> found = new ArrayList<>();
    int slices = 0;
    for (Slice.Cursor from = Slice.Cursor.START; from != null; slices++) {
      Slice slice = new Slice(MEASURE, Scope.all(50), Slice.Filter.ALL, from, budget);
      slice.addStored(pages);
      for (Traffic link = new Traffic(MEASURE, slice.cells()); link.next(); ) {
        found.add(Map.entry(link.key(0) + " " + link.key(1) + " " + link.key(2), link.messages()));
      }
      from = slice.rest().orElse(null);
    }

    assertThat(slices).isGreaterThan(1);
    assertThat(found).containsExactlyElementsOf(expected.entrySet());
  }
}
