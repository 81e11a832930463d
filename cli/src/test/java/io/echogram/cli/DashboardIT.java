package io.echogram.cli;

import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.broker.Ports;
import io.echogram.ingest.publish.Publisher;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.testsupport.Needs;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chromium.ChromiumNetworkConditions;

/** The dashboard and the report in a real browser. Figures are those in the samples' README. */
@Needs({"chromium", "chromedriver"})
class DashboardIT extends InBrowser {
  private static final String PLATFORM = "--platform=" + sample("platform.xml");
  private static final String HOSTFILE = "--hostfile=" + sample("hostfile");
  private static final String MARKUP = "</script><img src=x onerror=alert(1)><!--";
  private static final String FORMULA = "=1+1&a=../b";

  @BeforeAll
  static void load() {
    server.load("page-halo", sample("halo.trace"), PLATFORM, HOSTFILE);
    server.load("page-ring", sample("otf/ring/ring.otf"));
    server.load("page-late", sample("late_sender.trace"));
  }

  @Test
  void everyViewOfAPajeRunIsDrawn() {
    browser.open(server.api().url() + "/#view=runs", "runs");
    browser.click("page-halo", "overview");
    assertThat(browser.text(".tile")).contains("16", "1,935");
    visitEveryView(true);
    browser.open(url("compare", "page-halo") + "&other=page-late", "compare");
    assertThat(browser.text("table")).contains("duration", "750.1 ms", "PMPI_Recv");
    assertThat(browser.text(".failure")).isEmpty();
  }

  @Test
  void everyViewOfAnOtfRunIsDrawn() {
    browser.open(url("overview", "page-ring"), "overview");
    visitEveryView(false);
    assertThat(browser.count("table")).as("the comparison's tables").isPositive();
  }

  @Test
  void theRunsSortAndDownload() throws IOException {
    browser.open(server.api().url() + "/#view=runs", "runs");
    browser.script(
        "return [...document.querySelectorAll('th button')].find((b) => b.innerText === 'messages').click() ?? ''");
    assertThat(browser.text("tbody a").lines())
        .containsSubsequence("page-halo", "page-ring", "page-late");

    browser.driver().findElement(By.xpath("//button[.='Download CSV']")).click();
    Path saved = folder.resolve("runs.csv");
    Echogram.await("the download", () -> saved.toFile().length() > 0);
    assertThat(Csv.read(saved))
        .anySatisfy(
            row ->
                assertThat(row)
                    .containsEntry("run", "page-halo")
                    .containsEntry("messages", "1935"));
  }

  @Test
  void aDeadlockIsTheFirstFindingAndLeadsToItsCalls() throws IOException {
    server.load("page-deadlock", sample("deadlock.trace"));
    for (String page :
        List.of(url("overview", "page-deadlock"), report("deadlock", sample("deadlock.trace")))) {
      browser.open(page, "overview");
      assertThat(browser.text(".item")).startsWith("error").containsIgnoringCase("deadlock");
      browser.click("Open the timeline", "timeline");
      assertThat(browser.text(".card:nth-last-child(2) td:nth-child(2)").lines())
          .hasSize(4)
          .containsOnly("PMPI_Send");
    }
  }

  @Test
  void aReportNamesNoFolder() throws IOException {
    Path trace =
        Files.copy(
            sample("deadlock.trace"),
            Files.createDirectories(folder.resolve("secret plans")).resolve("stuck.trace"));
    assertThat(Path.of(URI.create(report("stuck", trace))))
        .content()
        .contains("stuck.trace:")
        .doesNotContain("secret plans", folder.toString());
  }

  @Test
  void aClickOnTheMatrixOpensTheLinkAndThenOneMessage() {
    browser.open(url("matrix", "page-late"), "matrix");
    // The middle of the second cell in the first row.
    browser.after(() -> browser.drag("canvas", 112 + 108, 84 + 36, 0), "link");
    assertThat(browser.text("h2")).startsWith("rank-0 → rank-1");
    assertThat(browser.text("tbody td:nth-child(4)")).isEqualTo("800 B\n8.8 kB\n16.8 kB");

    browser.driver().findElement(By.xpath("//th/button[.='bytes']")).click();
    assertThat(browser.text("tbody td:nth-child(4)")).isEqualTo("16.8 kB\n8.8 kB\n800 B");

    browser.click("0.500000000 s", "timeline");
    assertThat(browser.text(".range")).contains("61.11 µs");
    assertThat(browser.text(".legend")).contains("PMPI_Recv");
  }

  @Test
  void aRangeDraggedInOneViewNarrowsTheOthers() {
    browser.open(url("timeline", "page-late"), "timeline");
    // Around the second of three messages, which is sent two thirds into the run.
    browser.after(() -> browser.drag("canvas", 700, 40, 250), "timeline");
    browser.click("Matrix", "matrix");
    assertThat(browser.text("tbody")).contains("8.8 kB");

    browser.after(
        () -> browser.driver().findElement(By.xpath("//button[.='Whole run']")).click(), "matrix");
    assertThat(browser.text("tbody")).contains("26.4 kB");

    browser.click("Overview", "overview");
    browser.after(() -> browser.drag(".u-over", 20, 40, 200), "overview");
    String narrowed = browser.driver().getCurrentUrl();
    browser.after(() -> browser.driver().navigate().refresh(), "overview");
    assertThat(browser.driver().getCurrentUrl()).isEqualTo(narrowed).contains("from=", "to=");
  }

  @Test
  void aLiveRunAdvancesAndKeepsTheZoom() {
    try (Publisher publisher = new Publisher(server.cluster(), "page-live")) {
      List<List<EventBatch>> stretches =
          Tap.stretches(
              Replay.trace(sample("halo.trace")), "page-live", publisher.partitions(), 1000);
      int third = stretches.size() / 3;
      stretches.subList(0, third).forEach(publisher::send);
      Echogram.await("the run", () -> server.api().text("/api/v1/runs").contains("page-live"));
      browser.open(url("overview", "page-live"), "overview");
      Echogram.await("a chart", () -> browser.count(".u-over") > 0);
      browser.script("return window.sameDocument = true");
      browser.after(() -> browser.drag(".u-over", 20, 40, 200), "overview");
      Echogram.await(
          "the zoom", () -> String.valueOf(browser.driver().getCurrentUrl()).contains("from="));
      String range = browser.text(".range");
      String messages = browser.text(".tile:nth-child(3)");

      stretches.subList(third, 2 * third).forEach(publisher::send);
      Echogram.await("more messages", () -> !browser.text(".tile:nth-child(3)").equals(messages));
      assertThat(browser.text(".top .badge")).startsWith("running");

      stretches.subList(2 * third, stretches.size()).forEach(publisher::send);
      Echogram.await("the end", () -> browser.text(".top .badge").equals("complete"));
      assertThat(browser.text(".tile:nth-child(3)")).contains("1,935");
      assertThat(browser.text(".range")).isEqualTo(range);
      assertThat(browser.script("return window.sameDocument === true")).isEqualTo("true");
    }
  }

  @Test
  void aLostConnectionIsShownAndRecovers() {
    browser.open(url("matrix", "page-late"), "matrix");
    ChromiumNetworkConditions offline = new ChromiumNetworkConditions();
    offline.setOffline(true);
    browser.chromium().setNetworkConditions(offline);
    try {
      Echogram.await("the warning", () -> browser.text(".banner").contains("Connection lost"));
      assertThat(browser.paintedCanvases()).as("the last drawing stays").isOne();
    } finally {
      browser.chromium().deleteNetworkConditions();
    }
    Echogram.await("recovery", () -> browser.text(".banner").isEmpty());
    assertThat(browser.errors()).allMatch(error -> error.contains("ERR_INTERNET_DISCONNECTED"));
  }

  @Test
  void anEmptyServerWithATokenAsksForItAndThenForARun() throws IOException {
    Map<String, String> token = Map.of("ECHOGRAM_TOKEN", "sesame");
    try (Echogram guarded =
        Echogram.startWith(token, folder, "serve", "--port", 0, "--kafka-port", Ports.free())) {
      browser.open(guarded.awaitApi().url(), "token");
      browser.after(
          () -> browser.driver().findElement(By.tagName("input")).sendKeys("wrong" + Keys.ENTER),
          "token");
      assertThat(browser.text("form")).contains("refused");
      assertThat(browser.count("input:focus")).isOne();
      browser.after(
          () -> browser.driver().findElement(By.tagName("input")).sendKeys("sesame" + Keys.ENTER),
          "runs");
      browser.after(() -> browser.driver().navigate().refresh(), "runs");
      assertThat(browser.text("pre")).contains("echogram ingest");
      browser.driver().get("about:blank");
      assertThat(browser.errors()).allMatch(error -> error.contains("401"));
    }
  }

  @Test
  void theReportOpensFromDisk() {
    Echogram.run(0, folder, "analyze", sample("halo.trace"), PLATFORM, HOSTFILE, "--out", "halo");
    assertThat(folder.resolve("halo/matrix.csv")).doesNotExist();
    expectTheWholeReport();
    Browser chromium = browser;
    try (Browser firefox = Browser.firefox()) {
      browser = firefox;
      expectTheWholeReport();
    } finally {
      browser = chromium;
    }
  }

  private static void expectTheWholeReport() {
    browser.open(folder.resolve("halo/report.html").toUri().toString(), "overview");
    assertThat(browser.text(".tile")).contains("1,935");
    visitEveryView(true);
    assertThat(browser.text("main")).contains("echogram compare");
    assertThat(browser.script("return performance.getEntriesByType('resource').length"))
        .isEqualTo("0");
  }

  @Test
  void hostileNamesStayTextOnThePageInTheReportAndInDownloads() throws IOException {
    Path trace = folder.resolve("hostile.trace");
    Files.writeString(
        trace,
        Files.readString(sample("late_sender.trace"))
            .replace("rank-0", MARKUP)
            .replace("rank-1", FORMULA)
            .replace("PMPI_Init", "<b>start</b>"));
    String run = "<i>a/../b?c#d&e=%20";
    server.load(run, trace);
    browser.open(url("overview", run), "overview");
    expectNamesAsText(run);

    browser.open(report(run, trace), "overview");
    expectNamesAsText(run);
  }

  private static void expectNamesAsText(String run) throws IOException {
    assertThat(browser.text("h1")).isEqualTo(run);
    assertThat(browser.text(".item")).contains(MARKUP);
    visitEveryView(false);
    browser.click("Matrix", "matrix");
    browser.click(MARKUP, "link");
    assertThat(browser.text(".tile")).contains("26.4 kB");
    browser.click("Ranks", "ranks");
    assertThat(browser.text("td")).contains(MARKUP, FORMULA, "<b>start</b>");

    browser.driver().findElement(By.xpath("(//button[.='Download CSV'])[last()]")).click();
    Path saved = folder.resolve(run.replaceAll("[<>/?]", "_") + "-ranks.csv");
    Echogram.await("the download", () -> saved.toFile().length() > 0);
    assertThat(Files.readString(saved)).contains(MARKUP, "'" + FORMULA);
    Files.delete(saved);
  }

  /** From the overview to the comparison, by clicks. */
  private static void visitEveryView(boolean withPlatform) {
    // Throughput and latency, and as many charts of its health as the run has figures for.
    expectDrawings(Math.max(2, browser.count("canvas")));
    browser.click("Matrix", "matrix");
    expectDrawings(1);
    for (String measure : List.of("wait", "latency", "messages", "bytes")) {
      browser.click(measure, "matrix");
    }
    browser.after(() -> browser.driver().findElement(By.cssSelector("tbody a")).click(), "link");
    expectDrawings(3);
    assertThat(browser.text("main")).contains(withPlatform ? "bottleneck" : "--platform");
    browser.click("Timeline", "timeline");
    expectDrawings(1);
    browser.click("Network", "network");
    expectDrawings(withPlatform ? 1 : 0);
    assertThat(browser.count(".platform rect")).as("hosts").isEqualTo(withPlatform ? 16 : 0);
    browser.click("Ranks", "ranks");
    expectDrawings(5);
    browser.click("Compare", "compare");
  }

  private static void expectDrawings(int painted) {
    assertThat(browser.text(".failure, .absent")).isEmpty();
    assertThat(browser.text("main"))
        .doesNotContain("Loading…", "Working it out", "NaN", "undefined");
    assertThat(browser.count("img, td b")).as("elements made from names").isZero();
    assertThat(browser.paintedCanvases()).as(browser.text("main")).isEqualTo(painted);
  }
}
