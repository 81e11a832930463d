package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.broker.Ports;
import io.echogram.cli.job.Jobs;
import io.echogram.ingest.publish.Publisher;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Pages whose server goes on, stops or fails, in a real browser. */
@Needs({"chromium", "chromedriver"})
class LivePagesIT extends InBrowser {
  @Test
  void theOverviewSaysWhetherTheRunIsHealthy() throws Exception {
    try (Echogram ingest =
            Echogram.start(
                folder, "ingest", "-", "--run=ailing", "--bootstrap-servers=" + server.kafka());
        PrintWriter feed =
            new PrintWriter(ingest.process().getOutputStream(), true, StandardCharsets.UTF_8)) {
      AtomicLong now = new AtomicLong();
      Runnable usual = () -> call(feed, "MPI_Barrier", now.addAndGet(100), "a", "b");
      Runnable slow = () -> call(feed, "MPI_Barrier", now.addAndGet(400), "a", "b");
      Runnable polling = () -> call(feed, "MPI_Test", now.addAndGet(400), "a");
      while (now.get() < 20_000) {
        usual.run();
      }
      Echogram.await(
          "the run", () -> server.api().send("GET", Api.run("ailing")).statusCode() == 200);
      browser.driver().get(url("overview", "ailing"));
      awaitHealth(usual, "running", "at 10 steps a second");
      assertThat(browser.text(".card h2")).contains("Steps per second");

      awaitHealth(slow, "running: slowdown", "a step takes 4.0 times as long");
      awaitHealth(polling, "running: stalled", "the others wait for b");
      assertThat(browser.text(".legend")).contains("slowdown", "stalled");
      assertThat(browser.text(".card h2")).doesNotContain("Latency");
    }
  }

  /** A call without length on each of some ranks. */
  private static void call(PrintWriter feed, String function, long millis, String... ranks) {
    for (String rank : ranks) {
      String event = "{'time_ns':%d,'rank':'%s','type':".formatted(millis * 1_000_000, rank);
      feed.println((event + "'enter','function':'" + function + "'}").replace('\'', '"'));
      feed.println((event + "'leave'}").replace('\'', '"'));
    }
  }

  /** The run goes on meanwhile, since a feed that falls silent is a stall too. */
  private static void awaitHealth(Runnable goOn, String badge, String words) {
    String health = ".card:first-child";
    Echogram.await(
        () -> words + ", in: " + browser.text(".top .badge, " + health),
        () -> {
          goOn.run();
          return browser.text(".top .badge").equals(badge) && browser.text(health).contains(words);
        });
  }

  @Test
  void aWatchThatExitsLeavesTheFinalTotals() throws Exception {
    Smpi.install(folder, Path.of(WatchIT.class.getResource("stages.c").toURI()));
    String command =
        "watch --exit --port 0 --kafka-port 0 --data-dir watched -- smpirun -np 4 -platform platform.xml ./stages";
    try (Echogram watch =
        Echogram.startWith(
            Map.of("XDG_CACHE_HOME", Jobs.CACHE.toString()),
            folder,
            (Object[]) command.split(" "))) {
      Api api = watch.awaitApi();
      Echogram.await("the run", () -> api.send("GET", "/api/v1/runs").body().contains("stages"));
      browser.open(api.url(), "overview");
      Files.createFile(folder.resolve("go1"));
      Files.createFile(folder.resolve("go2"));
      assertThat(watch.awaitExit()).isZero();
    }
    Echogram.await("the last word", () -> browser.text(".banner").contains("has ended"));
    assertThat(browser.text(".top .badge, .tile:nth-child(3) b")).isEqualTo("complete\n120");
    browser.driver().get("about:blank");
    assertThat(browser.errors())
        .allMatch(error -> error.contains("net::ERR_") || error.contains("503"));
  }

  @Test
  void theEmptyPagesCommandWorksAFrozenServerIsNoticedAndTheFocusStays() throws Exception {
    List<String> lines = Files.readAllLines(Fixtures.sample("halo.trace"));
    int port = Ports.free();
    try (Echogram own = Echogram.start(folder, "serve", "--port", 0, "--kafka-port", port)) {
      browser.open(own.awaitApi().url(), "runs");
      // The command as it is shown, in a shell that has no Echogram on its PATH.
      Fixtures.run(folder, "sh", "-c", browser.text("pre"));
      Echogram.await("the sample", () -> browser.text(".tile").contains("1,935"));
      try (Echogram ingest =
          Echogram.start(
              folder, "ingest", "-", "--run=fed", "--bootstrap-servers=localhost:" + port)) {
        try (PrintWriter feed =
            new PrintWriter(ingest.process().getOutputStream(), false, StandardCharsets.UTF_8)) {
          lines.subList(0, lines.size() / 2).forEach(feed::println);
          feed.flush();
          browser.driver().get(own.awaitApi().url() + "/#run=fed");
          Echogram.await(
              "the run",
              () ->
                  browser.text(".top .badge").startsWith("running")
                      && browser.count(".u-over") > 0);
          browser.script("return document.querySelector('nav a:nth-child(2)').focus() ?? ''");
          Fixtures.run(folder, "sh", "-c", "kill -STOP " + own.process().pid());
          Echogram.await("the warning", () -> browser.text(".banner").contains("Connection lost"));
          Fixtures.run(folder, "sh", "-c", "kill -CONT " + own.process().pid());
          lines.subList(lines.size() / 2, lines.size()).forEach(feed::println);
        }
        Echogram.await("the end", () -> browser.text(".top .badge").equals("complete"));
      }
      assertThat(browser.text(".tile")).contains("1,935");
      assertThat(browser.text(":focus")).isEqualTo("Matrix");
      browser.driver().get("about:blank");
      assertThat(browser.errors()).allMatch(error -> error.contains("404"));
    }
  }

  @Test
  void aLiveRunGoesOnUnderTypedAndSelectedTextOrElseSaysThatItWaits() {
    phone(
        () -> {
          try (Publisher publisher = new Publisher(server.cluster(), "work-live")) {
            List<List<EventBatch>> stretches = begin(publisher, "work-live");
            open("ranks", "work-live", "");
            Echogram.await("a table", () -> browser.count(".scroll") > 2);
            String lastTable = "[...document.querySelectorAll('.scroll')].at(-1)";
            browser.script("return " + lastTable + ".scrollLeft = 60");

            find("[aria-label=From]")
                .sendKeys(Keys.chord(Keys.CONTROL, "a"), "1 ms", Keys.HOME, "2");
            awaitNewer(() -> publisher.send(stretches.get(3)));
            browser.driver().switchTo().activeElement().sendKeys("3");
            assertThat(find("[aria-label=From]").getDomProperty("value")).isEqualTo("231 ms");

            select("h2");
            awaitNewer(() -> publisher.send(stretches.get(4)));
            assertThat(browser.script("return `${getSelection()}`")).isEqualTo("Load balance");

            select("tbody");
            stretches.subList(5, stretches.size()).forEach(publisher::send);
            Echogram.await("the notice", () -> browser.text(".paused").contains("has ended"));
            assertThat(browser.text(".top .badge")).isEqualTo("complete");
            awaitNewer(() -> browser.script("return getSelection().removeAllRanges() ?? ''"));
            assertThat(browser.count(".paused[hidden]")).isOne();
            assertThat(browser.script("return " + lastTable + ".scrollLeft")).isEqualTo("60");
          }
        });
  }

  @Test
  void aComparisonFollowsItsSecondRun() {
    loadLateSender();
    try (Publisher publisher = new Publisher(server.cluster(), "work-second")) {
      List<List<EventBatch>> stretches = begin(publisher, "work-second");
      open("compare", "work-late", "&other=work-second");
      assertThat(browser.text(".verdict")).contains("still running");
      stretches.subList(3, stretches.size()).forEach(publisher::send);
      Echogram.await("the verdict", () -> browser.text(".verdict").contains("76.1% less time"));
    }
  }

  /** Sends the first three stretches of a sample, and gives all. */
  private static List<List<EventBatch>> begin(Publisher publisher, String run) {
    List<List<EventBatch>> stretches =
        Tap.stretches(
            Replay.trace(Fixtures.sample("halo.trace")), run, publisher.partitions(), 300);
    stretches.subList(0, 3).forEach(publisher::send);
    Echogram.await("the run", () -> server.api().send("GET", Api.run(run)).statusCode() == 200);
    return stretches;
  }

  private static void awaitNewer(Runnable cause) {
    String before = browser.text("tbody");
    cause.run();
    Echogram.await("newer figures", () -> !browser.text("tbody").equals(before));
  }

  private static void select(String selector) {
    browser.script(
        "document.activeElement.blur(); return getSelection().selectAllChildren(document.querySelector(arguments[0])) ?? ''",
        selector);
  }

  @Test
  void aPanelThatFailsIsTriedAgain() {
    loadLateSender();
    open("matrix", "work-late", "");
    browser.script(
        """
   const real = fetch;
   window.fetch = (url, options) => url.includes('/gaps') && window.failing ? Promise.resolve(new Response('{}', {status: 500})) : real(url, options);
   return window.failing = true;
   """);
    browser.click("Ranks", "ranks");
    assertThat(browser.text(".failure")).contains("500");
    browser.script("return window.failing = false");
    Echogram.await("another try", () -> browser.text(".failure").isEmpty());
  }
}
