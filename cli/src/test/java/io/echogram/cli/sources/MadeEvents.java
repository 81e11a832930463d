package io.echogram.cli.sources;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A seeded program as JSON lines. In each step every rank works, sends to the rank that is some
 * places on, and receives.
 *
 * @param byRank each rank's lines
 * @param waitedNs how long all ranks were in a receive before its message was sent
 */
record MadeEvents(List<List<String>> byRank, long messages, long bytes, long waitedNs) {
  static MadeEvents random(Random random, int ranks, int steps) {
    List<List<String>> lines = Stream.<List<String>>generate(ArrayList::new).limit(ranks).toList();
    long[] now = new long[ranks];
    long bytes = 0;
    long waited = 0;
    for (int step = 0; step < steps; step++) {
      int shift = 1 + random.nextInt(ranks - 1);
      for (int rank = 0; rank < ranks; rank++) {
        int size = 1 + random.nextInt(5000);
        bytes += size;
        add(lines, rank, now, "enter", ",'function':'work" + random.nextInt(3) + "'");
        now[rank] += 1 + random.nextInt(100_000);
        add(lines, rank, now, "leave", "");
        add(lines, rank, now, "counter", ",'name':'queue','value':" + random.nextInt(9));
        add(
            lines,
            rank,
            now,
            "send",
            ",'peer':'r" + (rank + shift) % ranks + "','tag':" + step % 2 + ",'bytes':" + size);
      }
      long[] sent = now.clone();
      for (int rank = 0; rank < ranks; rank++) {
        int from = (rank + ranks - shift) % ranks;
        add(lines, rank, now, "enter", ",'function':'MPI_Recv'");
        waited += Math.max(0, sent[from] - now[rank]);
        now[rank] = Math.max(now[rank], sent[from]) + 1 + random.nextInt(2000);
        add(lines, rank, now, "receive", ",'peer':'r" + from + "','tag':" + step % 2);
        add(lines, rank, now, "leave", "");
      }
    }
    return new MadeEvents(lines, (long) ranks * steps, bytes, waited);
  }

  /** Writes the lines of some ranks, mixed at random. */
  Path write(Path file, IntPredicate ranks, Random random) throws IOException {
    Files.createDirectories(file.toAbsolutePath().resolve("..").normalize());
    return Files.write(
        file,
        mixed(
            IntStream.range(0, byRank.size()).filter(ranks).mapToObj(byRank::get).toList(),
            random));
  }

  /** All items, those of each list in their order. Some lists run far ahead of others. */
  static <T> List<T> mixed(List<List<T>> lists, Random random) {
    List<Iterator<T>> left = new ArrayList<>(lists.stream().map(List::iterator).toList());
    List<T> all = new ArrayList<>();
    while (!left.isEmpty()) {
      Iterator<T> next = left.get(random.nextInt(left.size()));
      for (int burst = 1 << random.nextInt(5); burst > 0 && next.hasNext(); burst--) {
        all.add(next.next());
      }
      left.removeIf(each -> !each.hasNext());
    }
    return all;
  }

  private static void add(
      List<List<String>> lines, int rank, long[] now, String type, String more) {
    lines
        .get(rank)
        .add(
            "{'type':'%s','time_ns':%s,'rank':'r%s'%s}"
                .formatted(type, now[rank], rank, more)
                .replace('\'', '"'));
  }
}
