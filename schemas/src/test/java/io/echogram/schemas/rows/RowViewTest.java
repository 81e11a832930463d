package io.echogram.schemas.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class RowViewTest {
  private static final class PointRow extends RowView<PointRow> {
    PointRow(Rows rows) {
      super(rows, 2);
    }

    long y() {
      return get(1);
    }

    void setY(long y) {
      set(1, y);
    }
  }

  @Test
  void aWriteIsNotLostWhenAnotherViewMakesTheRowsGrow() {
    Rows rows = new Rows(2, 1);
    PointRow first = new PointRow(rows).add();
    first.setY(1);
    PointRow other = new PointRow(rows);
    for (int i = 0; i < 100; i++) {
      other.add(first);
    }
    first.setY(7);

    assertThat(other.y()).isEqualTo(1);
    assertThat(other.at(0).y()).isEqualTo(7);
  }

  @Test
  void aLoopAllocatesNothingForEachRow() {
    int count = 100_000;
    Rows rows = new Rows(2);
    for (int i = 0; i < count; i++) {
      rows.add(0, 3);
    }
    ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    PointRow point = new PointRow(rows);
    long before = thread.getCurrentThreadAllocatedBytes();
    long sum = 0;
    while (point.next()) {
      sum += point.y();
    }
    long allocated = thread.getCurrentThreadAllocatedBytes() - before;

    assertThat(sum).isEqualTo(3L * count);
    assertThat(allocated).isLessThan(count);
  }

  @Test
  void rowsOfAnotherLayoutAreRefused() {
    assertThatThrownBy(() -> new PointRow(new Rows(3))).hasMessage("PointRow has 2 columns, not 3");
  }
}
