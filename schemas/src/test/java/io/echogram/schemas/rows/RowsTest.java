package io.echogram.schemas.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RowsTest {
  @Provide
  Arbitrary<Rows> rows() {
    Arbitrary<Long> narrow = Arbitraries.longs().between(-3, 3);
    Arbitrary<Long> wide =
        Arbitraries.oneOf(
            narrow, Arbitraries.longs(), Arbitraries.of(Long.MIN_VALUE, Long.MAX_VALUE));
    return Arbitraries.of(List.of(narrow, wide))
        .flatMap(values -> values.array(long[].class).ofSize(3).list().ofMaxSize(40))
        .map(
            list -> {
              Rows rows = new Rows(3, 0);
              list.forEach(rows::add);
              return rows;
            });
  }

  @Property(tries = 300, seed = "1")
  void anyValuesSurvivePacking(@ForAll("rows") Rows rows) {
    assertThat(values(Packing.unpack(Packing.pack(rows, 0, rows.size()), 0)))
        .isEqualTo(values(rows));
  }

  @Property(tries = 50, seed = "3")
  void blocksAddUpToTheRows(@ForAll("rows") Rows some) {
    Rows many = new Rows(3);
    for (int times = 0; times < 30; times++) {
      many.addAll(some);
    }
    Rows gathered = new Rows(3);

    new Packed(Packing.pack(many, 0, many.size()), 0).forEachBlock(gathered::addAll);

    assertThat(values(gathered)).isEqualTo(values(many));
  }

  @Property(tries = 300, seed = "2")
  void sortingIsByTheColumnsAndThenByPosition(@ForAll("rows") Rows rows, @ForAll boolean ties) {
    for (int row = 0; ties && row < rows.size(); row++) {
      rows.set(row, 2, rows.get(row, 2) & 3);
    }
    Comparator<Integer> order =
        Comparator.<Integer>comparingLong(row -> rows.get(row, 2))
            .thenComparingLong(row -> rows.get(row, 0));

    assertThat(rows.order(2, 0))
        .isEqualTo(
            IntStream.range(0, rows.size()).boxed().sorted(order).mapToInt(row -> row).toArray());
  }

  @Example
  void aDamagedCountIsRefusedBeforeAnythingIsAllocated() {
    byte[] damaged = {16, 0x7F, (byte) 0xFF, (byte) 0xFF, (byte) 0xFF, 0};

    assertThatThrownBy(() -> Packing.unpack(damaged, 0)).hasMessageContaining("damaged rows");
  }

  private static long[] values(Rows rows) {
    return Arrays.copyOf(rows.array(), rows.size() * rows.width());
  }
}
