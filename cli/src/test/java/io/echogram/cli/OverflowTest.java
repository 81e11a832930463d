package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.run.RunView;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sends that wait on disk, where the channels of neighbouring senders share a value. */
class OverflowTest {
  private static final int RANKS = 70;

  private record Link(int from, int to) {}

  @Test
  void anAllToAllThatIsReceivedInAnotherOrderPairsInTheOrderSent(@TempDir Path folder)
      throws IOException {
    List<Link> links = new ArrayList<>(Collections.nCopies(400, new Link(33, 2)));
    for (int i = 0; i < 2 * RANKS * RANKS; i++) {
      links.add(new Link(1 + i % RANKS, 1 + i / RANKS % RANKS));
    }
    String sample = Files.readString(Fixtures.sample("late_sender.trace"));
    StringBuilder trace = new StringBuilder(sample.substring(0, sample.indexOf("\n6 ") + 1));
    for (int rank = 1; rank <= RANKS; rank++) {
      trace.append("6 0 %d 1 0 rank-%d\n".formatted(rank, rank - 1));
    }
    Random random = new Random(1);
    Map<Link, Deque<Integer>> sent = new HashMap<>();
    int time = 0;
    Collections.shuffle(links, random);
    for (Link link : links) {
      trace.append("15 %d 3 0 PTP %2$d %2$d_%3$d_0_1 8\n".formatted(++time, link.from, link.to));
      sent.computeIfAbsent(link, each -> new ArrayDeque<>()).add(time);
    }
    List<String> expected = new ArrayList<>();
    Collections.shuffle(links, random);
    for (Link link : links.subList(100, links.size())) {
      trace.append("16 %d 3 0 PTP %3$d %2$d_%3$d_0_1\n".formatted(++time, link.from, link.to));
      expected.add(sent.get(link).remove() + " " + time);
    }

    try (Replay replay = new Replay(2, 700, 16)) {
      RunView run = replay.load(Files.writeString(folder.resolve("many.trace"), trace));

      assertThat(Replay.rows(run, "messages"))
          .map(row -> (int) row.number("sent_s") + " " + (int) row.number("received_s"))
          .isEqualTo(expected);
      assertThat(Replay.rows(run, "unmatched"))
          .map(row -> (int) row.number("time_s"))
          .isEqualTo(sent.values().stream().flatMap(Deque::stream).sorted().toList());
    }
  }
}
