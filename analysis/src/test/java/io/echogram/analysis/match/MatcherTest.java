package io.echogram.analysis.match;

import static io.echogram.analysis.match.Batches.end;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.fact.Message;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.Layout.End;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class MatcherTest {
  @Property(tries = 200, seed = "1")
  void theKthSendPairsWithTheKthReceiveHoweverTheyArrive(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 40) int mostCarried) {
    Random random = new Random(seed);
    List<Deque<long[]>> lanes =
        Stream.<Deque<long[]>>generate(ArrayDeque::new).limit(6).collect(Collectors.toList());
    List<List<Long>> expected = new ArrayList<>();
    for (long time = 0; time < 100; time++) {
      int sender = random.nextInt(3);
      int receiver = random.nextInt(3);
      int tag = random.nextInt(2);
      lanes.get(sender).add(end(End.SEND, sender, receiver, tag, time));
      lanes.get(3 + receiver).add(end(End.RECEIVE, sender, receiver, tag, time + 1000));
      expected.add(List.of(time, time + 1000));
    }

    Batches batches = new Batches(mostCarried);
    while (!lanes.isEmpty()) {
      Deque<long[]> lane = lanes.get(random.nextInt(lanes.size()));
      batches.add(
          Stream.generate(lane::poll).limit(Math.min(lane.size(), random.nextInt(20))).toList(),
          false);
      lanes.removeIf(Deque::isEmpty);
    }

    assertThat(Batches.columns(batches.messages, Message.SENT, Message.RECEIVED))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void aWildcardTakesTheEarliestSendThatFits() {
    Batches batches = new Batches(100);
    batches.add(
        List.of(
            end(End.SEND, 2, 0, 8, 10),
            end(End.SEND, 3, 0, 7, 20),
            end(End.SEND, 1, 0, 7, 30),
            end(End.RECEIVE, Values.NONE, 0, 7, 40),
            end(End.RECEIVE, 1, 0, Values.UNKNOWN, 50)),
        true);

    assertThat(Batches.columns(batches.messages, Message.SENDER, Message.RECEIVED))
        .containsExactly(List.of(3L, 40L), List.of(1L, 50L));
  }

  @Test
  void communicatorsKeepTheirMessagesApart() {
    long[] elsewhere = end(End.SEND, 1, 0, 7, 10);
    elsewhere[End.CONTEXT] = 1;
    Batches batches = new Batches(100);
    batches.add(
        List.of(elsewhere, end(End.SEND, 1, 0, 7, 20), end(End.RECEIVE, 1, 0, 7, 30)), true);

    assertThat(Batches.columns(batches.messages, Message.SENT)).containsExactly(List.of(20L));
  }
}
