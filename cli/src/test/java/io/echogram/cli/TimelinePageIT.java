package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.WheelInput;

/** Working in the timeline, in a real browser. */
@Needs({"chromium", "chromedriver"})
class TimelinePageIT extends InBrowser {
  private static final String SELECTED = ".inspected > :last-child";

  /**
   * The links to calls in the first two rows of each table, and two inner frames: each with the
   * path or function, the rank and the line that the page shows for it.
   */
  private static final String FIRST_LINKS =
      """
      const rows = [...document.querySelectorAll('tbody tr:nth-child(-n+2)')].flatMap((row) => {
        const heads = [...row.closest('table').querySelectorAll('th')].map((th) => th.textContent);
        const cell = (name) => row.cells[heads.indexOf(name)];
        const link = (cell('path') ?? cell('function'))?.querySelector('a');
        const text = (name) => cell(name)?.textContent.replace('–', '') ?? '';
        return link ? [[link.href, link.textContent, text('rank'), text('source')]] : [];
      });
      const frames = [...document.querySelectorAll('.flame .flame > a')].slice(0, 2).map((a) =>
        [a.href, a.parentNode.parentNode.previousSibling.textContent + '/' + a.textContent, '', '']);
      return [...rows, ...frames].map((each) => each.join('\\t')).join('\\n');
      """;

  @BeforeAll
  static void load() {
    loadLateSender();
    server.load("work-nested", Fixtures.sample("otf2/halo"));
  }

  @Test
  void aCallIsShownWithItsOwnLengthItsWaitAndItsOtherEnd() {
    open("timeline", "work-late", "&path=off&arrows=off");
    browser.hover("canvas", 600, 80);
    assertThat(browser.text(".tooltip")).contains("PMPI_Recv", "for 250");
    browser.after(() -> browser.drag("canvas", 600, 80, 0), "timeline");
    browser.after(() -> browser.driver().navigate().refresh(), "timeline");
    assertThat(browser.text(SELECTED))
        .contains("PMPI_Recv", "rank-1", "(late sender) for PMPI_Send on rank-0", "8,800 bytes");
    browser.click("Other end", "timeline");
    assertThat(browser.text(SELECTED)).contains("PMPI_Send", "0.500000000 s");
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
    browser.after(() -> press("Previous"), "timeline");
    assertThat(browser.text(SELECTED)).contains("0.750000000 s", "from the run’s end");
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
    assertThat(browser.text(".stack li")).endsWith("\n" + inner);
  }

  @Test
  void keysTheWheelAndTypedTimesSetTheRangeAndItsEndKeepsTheLastMessage() {
    open("timeline", "work-late", "");
    browser.after(() -> find("body").sendKeys("w"), "timeline");
    assertThat(address()).contains("from=0.25", "to=0.5");
    browser.after(
        () ->
            new Actions(browser.driver())
                .keyDown(Keys.CONTROL)
                .scrollFromOrigin(WheelInput.ScrollOrigin.fromElement(find("canvas")), 0, 900)
                .keyUp(Keys.CONTROL)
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
  void theCriticalPathLeadsBackFromACallToItsCause() {
    open("timeline", "work-late", "&on=rank-1&at=0.7");
    browser.click("Back to PMPI_Send on rank-0", "timeline");
    assertThat(browser.text(SELECTED)).contains("PMPI_Send", "rank-0", "0.750000000 s");
    open("timeline", "work-late", "&on=rank-1&at=0.4");
    assertThat(browser.text(SELECTED)).contains("PMPI_Recv").doesNotContain("Back to");
  }

  @Test
  void theLinksOfTablesAndFramesOpenWhatTheyNameOnAServerAndInAReport() throws IOException {
    for (String page :
        List.of(
            url("overview", "work-nested"),
            report("nested", Fixtures.sample("otf2/halo")) + "#view=overview")) {
      for (String view : List.of("overview", "timeline", "ranks")) {
        browser.open(page.replace("overview", view), view);
        List<String> links = browser.script(FIRST_LINKS).lines().toList();
        assertThat(links).as(view).isNotEmpty();
        for (String link : links) {
          String[] named = link.split("\t", -1);
          browser.open(named[0], "timeline");
          String stack = browser.text(browser.count(".stack") > 0 ? ".stack li" : ".name");
          assertThat(stack.replace('\n', '/')).as(link).endsWith(named[1]);
          assertThat(browser.text("dl")).as(link).contains(named[2], named[3]);
        }
      }
    }
  }

  @Test
  void eachOfThreeMessagesWithEqualStampsCanBeChosenAndAnArrowTakesNoClickOfACall()
      throws IOException {
    Path trace = PageTraces.twins(folder.resolve("twins.jsonl"));
    server.load("work-twins", trace);
    for (String page : List.of(report("twins", trace) + "#view=link", url("link", "work-twins"))) {
      browser.open(page + "&sender=a&receiver=b", "link");
      browser.after(() -> find("tbody tr:last-child a").click(), "timeline");
      assertThat(browser.text("dl")).containsPattern("tag\\s+12\\n");
      browser.click("8 bytes, tag 11", "timeline");
      assertThat(browser.text("dl")).containsPattern("tag\\s+11\\n");
    }

    open("timeline", "work-twins", "");
    // The arrows run from the middle of the first row, a tenth into the run, to that of the second.
    int x = find("canvas").getSize().getWidth() / 8;
    browser.hover("canvas", x, 46);
    assertThat(browser.text(".tooltip")).contains("MPI_Startall", "Shift");
    browser.after(() -> browser.drag("canvas", x, 46, 0), "timeline");
    assertThat(browser.text(".name")).isEqualTo("MPI_Startall");
  }

  @Test
  void namesWithSlashesAreSingleFramesAndTheReportKeepsThemApart() throws IOException {
    browser.open(
        report("slashes", PageTraces.slashes(folder.resolve("slashes.jsonl"))) + "#view=ranks",
        "ranks");
    assertThat(browser.text(".body > .frames > .flame > a").lines())
        .containsExactlyInAnyOrder("io", "io/flush", "/v1/users", "/v2/users", "Vec::operator/");
    assertThat(browser.text(".flame .flame a")).isEqualTo("flush");
    browser.click("/v2/users", "timeline");
    assertThat(browser.text(SELECTED)).contains("/v2/users", "0.000700000 s");
    browser.click("Ranks", "ranks");
    browser.click("Vec::operator/", "timeline");
    assertThat(browser.text(".name")).isEqualTo(PageTraces.DIVISION);
  }

  @Test
  void aFixLeadsToItsPlaceAndTheSearchShowsTheRankThatItKeepsTo() {
    open("overview", "work-late", "");
    browser.click("Open the timeline", "timeline");
    assertThat(browser.text(SELECTED)).contains("(computing)", "250 ms");
    assertThat(isInSight(SELECTED)).isTrue();
    browser.click("on rank-0", "timeline");
    assertThat(address()).doesNotContain("on=");

    String before = address();
    new Actions(browser.driver())
        .scrollFromOrigin(WheelInput.ScrollOrigin.fromElement(find("canvas")), 0, -300)
        .pause(Duration.ofMillis(300))
        .perform();
    assertThat(address()).as("the wheel alone does not zoom").isEqualTo(before);
  }

  @Test
  void callsThatAreNotOfMpiAreNotDenied() {
    server.load("work-gpu", Fixtures.corpus("otf2/gpu_metrics"));
    open("ranks", "work-gpu", "");
    assertThat(browser.count(".flame a")).isPositive();
    assertThat(browser.text("main")).doesNotContain("has no calls");
  }
}
