package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** Pages that must not mislead, in a real browser. */
@Needs({"chromium", "chromedriver"})
class PagesIT extends InBrowser {
  @BeforeAll
  static void load() throws IOException {
    loadLateSender();
    server.load(
        "work-halo",
        Fixtures.sample("halo.trace"),
        "--platform=" + Fixtures.sample("platform.xml"),
        "--hostfile=" + Fixtures.sample("hostfile"),
        "--label=case=2");
    server.load("work-wide", RingTrace.write(folder.resolve("wide.trace"), 300, 10));
    server.load("work-long", RingTrace.write(folder.resolve("long.trace"), 3, 500));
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
    assertThat(browser.text(".name")).contains("rank-37 → rank-38");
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
  void aCutTableSaysSoAndIsSavedInTheOrderShown() throws IOException {
    open("matrix", "work-wide", "");
    assertThat(browser.text("footer span")).isEqualTo("12 of the first 500 rows");
    press("sender");
    Echogram.await("the first rank", () -> browser.text("th[aria-sort]").equals("sender"));
    press("sender");
    Echogram.await(
        "the last rank", () -> browser.text("tbody tr:first-child").startsWith("rank-299"));
    press("Download CSV");
    Path saved = folder.resolve("work-wide-matrix_links.csv");
    Echogram.await("the download", () -> saved.toFile().length() > 0);
    assertThat(Csv.read(saved)).hasSize(600).first().extracting("sender").isEqualTo("rank-299");
  }

  @Test
  void whatIsNotRecordedIsNotShownAsNothing() throws IOException {
    server.load("work-sends", PageTraces.onlyASend(folder.resolve("sends.jsonl")));
    open("matrix", "work-sends", "");
    assertThat(browser.text("tbody td")).isEqualTo("a\nb\n1");
    browser.click("bytes", "matrix");
    assertThat(browser.text("main"))
        .contains("no receive for 1 send")
        .doesNotContain("No messages");
    browser.click("Overview", "overview");
    assertThat(browser.text(".totals")).contains("sent 1 message of 8 B");
    browser.click("Network", "network");
    assertThat(browser.text("main")).contains("No platform is known", "second run");

    open("compare", "work-halo", "&other=work-gone");
    assertThat(browser.text(".failure")).isEqualTo("There is no run “work-gone”.");
    browser.after(() -> find("option[value=work-sends]").click(), "compare");
    assertThat(browser.text(".card:last-child"))
        .contains("B (work-sends) has no platform")
        .doesNotContain("-100%");
  }

  @Test
  void theLastWindowOfALinkIsDrawnAndAClickOnARankShowsItsFunctions() {
    open("link", "work-late", "&sender=rank-0&receiver=rank-1&from=0.6");
    assertThat(browser.paintedCanvases()).as("throughput, latency and sizes").isEqualTo(3);

    open("ranks", "work-halo", "");
    browser.after(() -> find(".card:last-child tbody tr:nth-child(2) a").click(), "ranks");
    assertThat(browser.text("[data-shows=rank] h2")).isEqualTo("Functions of rank-1");
    assertThat(isInSight("[data-shows=rank] h2")).isTrue();
  }

  @Test
  void aSweepKeepsTheListsFilterAndOneProgramToACurve() {
    for (String run : List.of("heat-1", "heat-2", "wave-4")) {
      String[] parts = run.split("-", -1);
      server.load(
          "swept-" + run,
          Fixtures.sample("late_sender.trace"),
          "--label=program=" + parts[0],
          "--label=size=" + parts[1]);
    }
    browser.open(server.api().url() + "/#view=runs", "runs");
    find("[type=search]").sendKeys("swept complete");
    browser.click("Plot a sweep", "sweep");
    assertThat(browser.text(".chip")).contains("swept complete");
    assertThat(browser.text("tbody a")).isEqualTo("swept-heat-1\nswept-heat-2");

    browser.after(() -> find("option[value='program=wave']").click(), "sweep");
    assertThat(browser.text("tbody a")).isEqualTo("swept-wave-4");
    browser.after(() -> find("option[value=program]").click(), "sweep");
    assertThat(browser.count("tbody a")).as("with no choice left of the other label").isEqualTo(3);
  }

  @Test
  void aRunIsFilteredAndDeletedFromTheList() {
    browser.open(server.api().url() + "/#view=runs", "runs");
    find("[type=search]").sendKeys("WORK-stuck deadlock", Keys.HOME);
    server.load(
        "work-stuck",
        Fixtures.sample("deadlock.trace"),
        "--label=a=" + "b".repeat(44),
        "--label=c=" + "d".repeat(150));
    Echogram.await("its errors", () -> browser.text(".badge.error").equals("complete: deadlock"));
    assertThat(browser.script("return document.activeElement.selectionStart")).isEqualTo("0");
    phone(() -> assertThat(isInSight("td button")).isTrue());
    press("Delete");
    browser.driver().switchTo().alert().accept();
    Echogram.await("the deletion", () -> browser.text("main").contains("No run has these words"));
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
}
