package io.echogram.analysis.match;

import static io.echogram.analysis.match.Batches.end;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.fact.Wait;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.Layout.End;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Each case is tried with its ranks arriving in every order, and with an end to a batch. */
class WaitsTest {
  @Test
  void aCallWithSeveralMessagesWaitsForItsLatestSender() {
    long[] returned = end(End.RECEIVES_RETURNED, Values.NONE, 0, 2, 95);
    returned[End.CALL] = 1;

    assertWaits(
        List.of(
            List.of(receive(1, 10, 95), receive(2, 10, 95), returned),
            List.<long[]>of(end(End.SEND, 1, 0, 0, 90)),
            List.<long[]>of(end(End.SEND, 2, 0, 0, 40))),
        List.of(List.of((long) Wait.LATE_SENDER, 0L, 1L, 10L, 90L)));
  }

  @Test
  void aSendThatIsStillInItsCallWaitsForTheReceive() {
    assertWaits(
        List.of(blockingSend(10, 80), List.<long[]>of(receive(1, 70, 85))),
        List.of(List.of((long) Wait.LATE_RECEIVER, 1L, 0L, 10L, 70L)));
  }

  @Test
  void aSendThatReturnedBeforeItsReceiveDidNotWait() {
    assertWaits(List.of(blockingSend(10, 12), List.<long[]>of(receive(1, 70, 85))), List.of());
  }

  private static long[] receive(int sender, long entry, long time) {
    long[] receive = end(End.RECEIVE, sender, 0, 0, time);
    receive[End.CALL] = 1;
    receive[End.CALL_ENTRY] = receive[End.READY] = entry;
    return receive;
  }

  private static List<long[]> blockingSend(long entry, long exit) {
    long[] send = end(End.SEND, 1, 0, 0, entry);
    long[] returned = end(End.SEND_RETURNED, 1, 0, 0, exit);
    send[End.CALL] = returned[End.CALL] = -1;
    send[End.CALL_ENTRY] = entry;
    send[End.FLAGS] = End.BLOCKING;
    return List.of(send, returned);
  }

  /** A wait is its kind, rank, cause, start and end. */
  private static void assertWaits(List<List<long[]>> ranks, List<List<Long>> expected) {
    Random random = new Random(1);
    for (int order = 0; order < 50; order++) {
      List<Deque<long[]>> left = ranks.stream().map(ArrayDeque::new).collect(Collectors.toList());
      Batches batches = new Batches(order % 2);
      while (!left.isEmpty()) {
        batches.add(List.<long[]>of(left.get(random.nextInt(left.size())).pop()), false);
        left.removeIf(Deque::isEmpty);
      }
      batches.add(List.of(), true);
      assertThat(
              Batches.columns(
                  batches.found.certain(), Wait.KIND, Wait.RANK, Wait.CAUSE, Wait.START, Wait.END))
          .as("order %s", order)
          .isEqualTo(expected);
    }
  }
}
