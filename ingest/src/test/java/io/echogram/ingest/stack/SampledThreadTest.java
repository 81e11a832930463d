package io.echogram.ingest.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.echogram.ingest.ListeningSink;
import io.echogram.schemas.Callers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs made-up programs under a timer, and holds the calls against the programs' own times. */
class SampledThreadTest {
  private static final long MS = 1_000_000;
  private static final long PERIOD = 5 * MS;

  private final ListeningSink sink = new ListeningSink();
  private final Map<String, Integer> sites = new HashMap<>();
  private final Map<String, Long> spent = new HashMap<>();
  private final Stack empty = Stack.empty();
  private final SampledThread thread =
      new SampledThread(sink, sink.lane(0, "thread 0"), empty, () -> site(Callers.COMPUTING));
  private final Random random = new Random(30);
  private long now;
  private long nextTick = PERIOD;

  @ParameterizedTest
  @ValueSource(longs = {20_000, 700_000, 7 * MS, 60 * MS, 900 * MS})
  void eachFunctionGetsItsTimeHoweverLongTheStretches(long stretch) {
    mpi("main", "MPI_Init", MS);
    while (now < 60_000 * MS && sink.calls.size() < 500_000) {
      work("main/step/pack", stretch / 10);
      work("main/step/solve", stretch * 6 / 10);
      work("main/step/solve/norm", stretch * 3 / 10);
      mpi("main/step/halo", "MPI_Send", stretch / 20);
      work("main/step/halo/unpack", stretch / 4);
      mpi("main/step", "MPI_Barrier", stretch / 20);
    }
    thread.finish(now);

    // A short program has few samples, and the law of large numbers is all that holds.
    int tolerance = now < 10_000 * MS ? 35 : 8;
    for (String function : List.of("pack", "solve", "norm", "halo", "unpack")) {
      assertThat(time(function))
          .as(function)
          .isCloseTo(spent.get(function), withinPercentage(tolerance));
    }
    assertThat(time("MPI_Send")).isEqualTo(spent.get("MPI_Send"));
    assertThat(time("main")).isEqualTo(now);
    assertThat(sink.enters).isEqualTo(sink.leaves);
  }

  @Test
  void briefSleepsGetTheirTimeThoughTheyAreSeenLessOften() {
    Stack main = empty.call(site("main"));
    mpi("main", "MPI_Init", MS);
    // In each 40 ms, five ticks find it working, and one look finds that it has slept for 20 ms.
    for (int turn = 0; turn < 100; turn++, now += 40 * MS) {
      for (int tick = 0; tick < 5; tick++) {
        thread.sample(main.call(site("work")), null, now + tick * 8L * MS, 4 * MS);
      }
      thread.blockedSample(main.call(site("sleep")), null, now + 36 * MS, 20 * MS);
    }
    thread.finish(now);

    assertThat(time("sleep")).isCloseTo(2000 * MS, withinPercentage(5));
  }

  @Test
  void theSharesFollowAProgramThatChanges() {
    for (String function : List.of("early", "late")) {
      for (int step = 0; step < 20_000; step++) {
        work("main/" + function, MS / 2);
        mpi("main", "MPI_Barrier", 1000);
      }
    }
    thread.finish(now);

    assertThat(calls("early").get(calls("early").size() - 1).end()).isLessThan(now * 52 / 100);
    assertThat(time("late")).isCloseTo(spent.get("late"), withinPercentage(3));
  }

  @Test
  void timeWithoutSamplesIsNotLaidToTheCallerOfBothCalls() {
    nextTick = Long.MAX_VALUE;
    mpi("main/solve", "MPI_Send", MS);
    work("main/solve/kernel", 50 * MS);
    mpi("main/solve/halo", "MPI_Recv", MS);
    thread.finish(now);

    assertThat(time(Callers.COMPUTING)).isEqualTo(spent.get("kernel"));
    assertThat(time("solve")).isEqualTo(now);
  }

  @Test
  void aBlockHasTheFunctionsInItAndNotTheHelperThatBeganIt() {
    mpi("main", "MPI_Init", MS);
    thread.enterBlock(stack("main/timer_start"), site("phase"), now);
    work("main/solve", 400 * MS);
    thread.blocked(stack("main/nap"), null, now, now += 300 * MS);
    thread.leave(now);
    thread.finish(now);

    assertThat(calls("timer_start")).isEmpty();
    assertThat(time("phase")).isEqualTo(spent.get("solve") + 300 * MS);
    assertThat(time("solve")).isEqualTo(spent.get("solve"));
    assertThat(time("nap")).isEqualTo(300 * MS);
    assertThat(calls("main")).hasSize(1);
  }

  @Test
  void aTimedFunctionIsNotSampledAsWell() {
    mpi("main", "MPI_Init", MS);
    thread.enterFunction(stack("main/solve"), site("timed solve"), now);
    work("main/solve", 100 * MS);
    work("main/solve/norm", 100 * MS);
    thread.leave(now);
    thread.finish(now);

    assertThat(calls("solve")).isEmpty();
    assertThat(time("timed solve")).isEqualTo(spent.get("solve"));
    assertThat(time("norm")).isCloseTo(spent.get("norm"), withinPercentage(10));
  }

  @Test
  void samplesAmongPollsGetTheTimeBetweenThePolls() {
    mpi("main", "MPI_Init", MS);
    for (int record = 0; record < 20; record++) {
      long start = now;
      for (int poll = 0; poll < 100; poll++) {
        pass(MS / 4, null);
        work("main/task", MS / 2);
      }
      thread.polls(stack("main/check"), site("MPI_Test"), start, 25 * MS, 100, now);
    }
    mpi("main", "MPI_Finalize", MS);
    thread.finish(now);

    assertThat(time("MPI_Test")).isEqualTo(20 * 25 * MS);
    assertThat(time("task")).isCloseTo(spent.get("task"), withinPercentage(1));
  }

  private void work(String path, long about) {
    long length = about / 2 + random.nextLong(about);
    pass(length, stack(path));
    count(path, length);
  }

  private void mpi(String callers, String call, long length) {
    thread.enter(stack(callers), site(call), now);
    pass(length, null);
    thread.leave(now);
    count(callers + "/" + call, length);
  }

  private void pass(long length, Stack sampled) {
    for (now += length; nextTick < now; nextTick += PERIOD) {
      if (sampled != null) {
        thread.sample(sampled, null, nextTick, PERIOD);
      }
    }
  }

  private void count(String path, long length) {
    for (String function : path.split("/")) {
      spent.merge(function, length, Long::sum);
    }
  }

  private Stack stack(String path) {
    Stack stack = empty;
    for (String function : path.split("/")) {
      stack = stack.call(site(function));
    }
    return stack;
  }

  private int site(String function) {
    return sites.computeIfAbsent(function, name -> sink.sampledSite(name, null, null, null));
  }

  private List<ListeningSink.Call> calls(String function) {
    int site = site(function);
    return sink.calls.stream().filter(call -> call.site() == site).toList();
  }

  private long time(String function) {
    return calls(function).stream().mapToLong(call -> call.end() - call.start()).sum();
  }
}
