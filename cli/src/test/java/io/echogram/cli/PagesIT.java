package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.broker.EmbeddedBroker;
import io.echogram.cli.job.Jobs;
import io.echogram.ingest.publish.Publisher;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.WheelInput;

/** Working in the timeline, and pages that must not mislead, in a real browser. */
@Needs({"chromium", "chromedriver"})
class PagesIT {
  @TempDir static Path folder;

  private static Browser browser;
  private static SharedServer server;

  @BeforeAll
  static void start() throws IOException {
    browser = Browser.start(folder);
    server = SharedServer.get();
    server.load("work-late", Fixtures.sample("late_sender.trace"), "--label=case=1");
    server.load(
        "work-halo",
        Fixtures.sample("halo.trace"),
        "--platform=" + Fixtures.sample("platform.xml"),
        "--hostfile=" + Fixtures.sample("hostfile"),
        "--label=case=2");
    server.load("work-wide", RingTrace.write(folder.resolve("wide.trace"), 300, 10));
    server.load("work-long", RingTrace.write(folder.resolve("long.trace"), 3, 500));
    server.load("work-nested", Fixtures.sample("otf2/halo"));
  }

  @AfterEach
  void consoleHasNoError() {
    browser.driver().get("about:blank");
    assertThat(browser.errors()).isEmpty();
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
    }
  }

  private static void open(String view, String run, String more) {
    browser.open(server.api().url() + "/#view=" + view + "&run=" + run + more, view);
  }

  private static WebElement find(String selector) {
    return browser.driver().findElement(By.cssSelector(selector));
  }

  private static void press(String label) {
    browser.driver().findElement(By.xpath("//button[.='" + label + "']")).click();
  }

  private static String address() {
    return String.valueOf(browser.driver().getCurrentUrl());
  }

  @Test
  void aCallIsShownWithItsOwnLengthItsWaitAndItsOtherEnd() {
    open("timeline", "work-late", "&path=off&arrows=off");
    browser.hover("canvas", 600, 80);
    assertThat(browser.text(".tooltip")).contains("PMPI_Recv", "for 250");
    browser.after(() -> browser.drag("canvas", 600, 80, 0), "timeline");
    browser.after(() -> browser.driver().navigate().refresh(), "timeline");
    assertThat(browser.text("dl"))
        .contains("PMPI_Recv", "rank-1", "(late sender) for rank-0", "8,800 bytes");
    browser.click("Other end", "timeline");
    assertThat(browser.text("dl")).contains("PMPI_Send", "0.500000000 s");
  }

  @Test
  void aSearchStepsThroughAFunctionsCalls() {
    open("timeline", "work-late", "");
    browser.after(() -> find("[type=search]").sendKeys("mpi_send" + Keys.ENTER), "timeline");
    assertThat(browser.text("dl")).contains("0.250000000 s");
    browser.after(() -> press("Next"), "timeline");
    assertThat(browser.text("dl")).contains("0.500000000 s");
    browser.after(() -> press("Previous"), "timeline");
    assertThat(browser.text("dl")).contains("0.250000000 s");
  }

  @Test
  void aLaneOpensIntoItsStackAndTheFlameGraphLeadsToACall() {
    open("timeline", "work-nested", "");
    browser.after(() -> browser.drag("canvas", 20, 30, 0), "timeline");
    assertThat(address()).contains("open=");
    assertThat(
            server
                .api()
                .json(
                    Api.run("work-nested")
                        + "/axis?of=lanes&"
                        + address().replaceFirst(".*(open=[^&]*).*", "$1"))
                .findValuesAsText("depth"))
        .startsWith("0", "1");
    browser.click("Ranks", "ranks");
    String inner = find(".flame .flame a").getDomProperty("textContent");
    browser.after(() -> find(".flame .flame a").click(), "timeline");
    assertThat(browser.text("dl")).contains(" › " + inner);
  }

  @Test
  void keysTheWheelAndTypedTimesSetTheRangeAndItsEndKeepsTheLastMessage() {
    open("timeline", "work-late", "");
    browser.after(() -> find("body").sendKeys("w"), "timeline");
    assertThat(address()).contains("from=0.25", "to=0.5");
    browser.after(
        () ->
            new Actions(browser.driver())
                .scrollFromOrigin(WheelInput.ScrollOrigin.fromElement(find("canvas")), 0, 900)
                .perform(),
        "timeline");
    assertThat(address()).doesNotContain("from=", "to=");
    browser.after(
        () ->
            find("[aria-label=From]")
                .sendKeys(
                    Keys.chord(Keys.CONTROL, "a"),
                    "600 ms",
                    Keys.TAB,
                    Keys.chord(Keys.CONTROL, "a"),
                    "2s",
                    Keys.ENTER),
        "timeline");
    browser.click("Matrix", "matrix");
    assertThat(browser.text("tbody")).contains("16.8 kB");
    open("matrix", "work-late", "&from=0.3&to=0.4");
    assertThat(browser.text("main")).contains("No messages here");
  }

  @Test
  void amongManyRanksTheHeavyPairAndTheSlowRankAreOneClickAway() throws IOException {
    open("matrix", "work-wide", "&from=0.006");
    assertThat(browser.text("tbody tr:first-child")).contains("rank-37", "rank-38");
    press("Download CSV");
    Path saved = folder.resolve("work-wide-matrix_links-from-0.006s.csv");
    Echogram.await("the download", () -> saved.toFile().length() > 0);
    assertThat(Csv.read(saved)).hasSize(600).first().extracting("sender").isEqualTo("rank-37");
    browser.after(() -> find("tbody a").click(), "link");
    browser.after(() -> find("tbody a").click(), "timeline");
    assertThat(address()).contains("only=rank-37%2Crank-38");
    assertThat(browser.text("dl")).contains("rank-37 → rank-38");
    open("ranks", "work-wide", "");
    int width = find("canvas").getSize().getWidth();
    browser.after(
        () -> browser.drag("canvas", 68 + (int) (12.4 * (width - 92) / 100), 120, 0), "ranks");
    assertThat(browser.text("h2")).contains("Functions of rank-37");
  }

  @Test
  void aTableThatIsCutSortsByAllItsRows() {
    open("link", "work-long", "&sender=rank-0&receiver=rank-1");
    assertThat(browser.text("th")).contains("latency");
    assertThat(browser.text(".tile")).contains("wait");
    press("bytes");
    Echogram.await("the greatest", () -> browser.text("tbody tr:first-child").contains("507 B"));
  }

  @Test
  void theNetworkViewSaysWhatItCannotKnow() throws IOException {
    Path platform = Files.copy(Fixtures.sample("platform.xml"), folder.resolve("edited.xml"));
    Path trace =
        Files.writeString(
            folder.resolve("unsized.trace"),
            Files.readString(Fixtures.sample("halo.trace"))
                .replaceAll("(?m)^(15 .*) \\d+$", "$1 NA")
                .replaceAll("(?m)^(12( \\S+){4}) \\d+$", "$1 NA"));
    Files.setLastModifiedTime(trace, FileTime.fromMillis(0));
    server.load("work-unsized", trace, "--platform=" + platform);
    open("network", "work-unsized", "");
    assertThat(browser.text("main"))
        .contains("Grey is unknown", "display-sizes", "no hostfile", "newer than the trace");
    open("network", "work-halo", "&to=0.000001");
    assertThat(browser.text("main")).contains("in this range").doesNotContain("--platform");
  }

  @Test
  void theOverviewOpensWithFixesAndTriesAChange() {
    open("overview", "work-halo", "");
    assertThat(browser.text(".card:first-child")).contains("What to fix first", "rank-5");
    find("[name=ideal_network]").click();
    browser.after(() -> press("Predict"), "overview");
    assertThat(browser.text(".result")).contains("times as fast", "in place of 179.2 ms");
  }

  @Test
  void aComparisonIgnoresTheZoomAndASweepIsPlotted() {
    open("compare", "work-late", "&other=work-halo&from=0&to=0.1");
    assertThat(browser.text(".verdict")).contains("76.1% less time");
    assertThat(browser.text("main")).contains("summed over all ranks", "Network links");
    browser.open(server.api().url() + "/#view=sweep&by=case", "sweep");
    assertThat(browser.text("tbody a")).isEqualTo("work-late\nwork-halo");
    assertThat(browser.paintedCanvases()).isEqualTo(4);
  }

  @Test
  void aRunIsFilteredAndDeletedFromTheList() {
    server.load("work-stuck", Fixtures.sample("deadlock.trace"));
    browser.open(server.api().url() + "/#view=runs", "runs");
    find("[type=search]").sendKeys("WORK-stuck");
    Echogram.await("its errors", () -> browser.text(".badge.error").equals("complete: deadlock"));
    press("Delete");
    browser.driver().switchTo().alert().accept();
    Echogram.await("the deletion", () -> browser.text("main").contains("No run has these words"));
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
  void noViewIsWiderThanAPhone() {
    phone(
        () -> {
          for (String view :
              List.of("overview", "matrix", "timeline", "network", "ranks", "compare")) {
            open(view, "work-halo", "");
            assertThat(
                    browser.script("return document.documentElement.scrollWidth - innerWidth <= 0"))
                .as(view)
                .isEqualTo("true");
          }
        });
  }

  @Test
  void theEmptyPagesCommandWorksAFrozenServerIsNoticedAndTheFocusStays() throws Exception {
    List<String> lines = Files.readAllLines(Fixtures.sample("halo.trace"));
    int port = EmbeddedBroker.freePort();
    try (Echogram own = Echogram.start(folder, "serve", "--port", 0, "--kafka-port", port)) {
      browser.open(own.awaitApi().url(), "runs");
      String[] printed = browser.text("pre").replace("sampletraces/halo.trace", "-").split(" ", -1);
      try (Echogram ingest = Echogram.start(folder, Stream.of(printed).skip(1).toArray())) {
        try (PrintWriter feed =
            new PrintWriter(ingest.process().getOutputStream(), false, StandardCharsets.UTF_8)) {
          lines.subList(0, lines.size() / 2).forEach(feed::println);
          feed.flush();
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
    }
  }

  @Test
  void aLiveRunLeavesSelectedTextAndAScrolledTableAlone() throws InterruptedException {
    phone(
        () -> {
          try (Publisher publisher = new Publisher(server.cluster(), "work-live")) {
            List<List<EventBatch>> stretches =
                Tap.stretches(
                    Replay.trace(Fixtures.sample("halo.trace")),
                    "work-live",
                    publisher.partitions(),
                    1000);
            stretches.subList(0, 3).forEach(publisher::send);
            Echogram.await(
                "the run",
                () -> server.api().send("GET", Api.run("work-live")).statusCode() == 200);
            open("ranks", "work-live", "");
            Echogram.await("a table", () -> browser.count(".scroll") > 2);
            String lastTable = "[...document.querySelectorAll('.scroll')].at(-1)";
            browser.script(
                lastTable
                    + ".scrollLeft = 60; getSelection().selectAllChildren(document.querySelector('h2')); return performance.clearResourceTimings() ?? ''");
            stretches.subList(3, stretches.size()).forEach(publisher::send);
            server.api().awaitEnd("work-live");
            Echogram.await(
                "newer answers",
                () ->
                    browser
                        .script(
                            "return performance.getEntriesByType('resource').some(({name}) => name.includes('/ranks?'))")
                        .equals("true"));
            LockSupport.parkNanos(1_000_000_000);
            assertThat(browser.script("return `${getSelection()}`")).isEqualTo("Load balance");
            assertThat(browser.text(".top .badge")).startsWith("running");

            browser.script("return getSelection().removeAllRanges() ?? ''");
            Echogram.await("the end", () -> browser.text(".top .badge").equals("complete"));
            assertThat(browser.script("return " + lastTable + ".scrollLeft")).isEqualTo("60");
          }
        });
  }

  @Test
  void aPanelThatFailsIsTriedAgain() {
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

  @Test
  void theCriticalPathLeadsBackFromACallToItsCause() {
    open("timeline", "work-late", "&on=rank-1&at=0.7");
    browser.click("Back to rank-0", "timeline");
    assertThat(browser.text("dl")).contains("rank-0");
    assertThat(address()).contains("call=");
  }

  @Test
  void theLatestOfSixThousandUnmatchedEndsComesFirst() throws IOException {
    server.load(
        "work-lone",
        ExtremeTrace.write(
            folder.resolve("lone.trace"),
            6000,
            i -> "15 " + i + " 3 0 PTP 1 1_2_" + i + "_1 8\n",
            "7 6000 1 1\n7 6000 1 2\n"));
    open("overview", "work-lone", "");
    browser.driver().findElement(By.xpath("(//th/button[.='time'])[last()]")).click();
    Echogram.await(
        "the latest",
        () -> browser.text(".card:last-child tbody tr:first-child").contains("5,999 s"));
  }

  @Test
  void callsThatAreNotOfMpiAreNotDenied() {
    server.load("work-gpu", Fixtures.corpus("otf2/gpu_metrics"));
    open("ranks", "work-gpu", "");
    assertThat(browser.count(".flame a")).isPositive();
    assertThat(browser.text("main")).doesNotContain("has no calls");
  }

  @Test
  void aNetworkThatIsOverfullOrHasOnlyCollectivesIsExplainedAndItsHostsDiffer(@TempDir Path own)
      throws IOException {
    String platform =
        "--platform="
            + Files.writeString(
                own.resolve("tree.xml"),
                """
   <?xml version='1.0'?>
   <!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
   <platform version="4.1">
   <cluster id="tree" prefix="node-" suffix=".a-long-domain.example.org" radical="0-15" speed="1Gf" bw="10kBps" lat="50us" topology="FAT_TREE" topo_parameters="2;4,4;1,2;1,2"/>
   </platform>
   """);
    server.load(
        "work-tree",
        Files.copy(Fixtures.sample("halo.trace"), own.resolve("moved.trace")),
        platform);
    open("network", "work-tree", "");
    assertThat(browser.text("main")).contains("more than 100%");
    assertThat(
            browser
                .script(
                    "return [...document.querySelectorAll('.platform text')].map((e) => e.textContent).join('\\n')")
                .lines()
                .filter(label -> label.contains("node")))
        .hasSize(16)
        .doesNotHaveDuplicates();

    server.load(
        "work-barriers",
        ExtremeTrace.write(
            own.resolve("barriers.trace"),
            2,
            i -> "12 1 2 %1$s PMPI_Barrier NA\n13 2 2 %1$s\n".formatted(i + 1),
            "7 2 1 1\n7 2 1 2\n"),
        platform);
    open("network", "work-barriers", "");
    assertThat(browser.text("main"))
        .contains("no point-to-point messages", "collectives")
        .doesNotContain("No platform");
  }

  private static void phone(Runnable test) {
    browser
        .chromium()
        .executeCdpCommand(
            "Emulation.setDeviceMetricsOverride",
            Map.of("width", 390, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    try {
      test.run();
    } finally {
      browser.chromium().executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }
  }
}
