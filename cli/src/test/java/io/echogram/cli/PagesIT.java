package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.broker.EmbeddedBroker;
import io.echogram.cli.job.Jobs;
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
    browser
        .chromium()
        .executeCdpCommand(
            "Emulation.setDeviceMetricsOverride",
            Map.of("width", 390, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    try {
      for (String view : List.of("overview", "matrix", "timeline", "network", "ranks", "compare")) {
        open(view, "work-halo", "");
        assertThat(browser.script("return document.documentElement.scrollWidth - innerWidth <= 0"))
            .as(view)
            .isEqualTo("true");
      }
    } finally {
      browser.chromium().executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }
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
}
