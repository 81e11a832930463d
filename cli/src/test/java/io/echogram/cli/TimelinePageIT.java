package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.WheelInput;

/** Working in the timeline, in a real browser. */
@Needs({"chromium", "chromedriver"})
class TimelinePageIT extends InBrowser {
  private static final String SELECTED = ".inspected > :last-child";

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
  void callsThatAreNotOfMpiAreNotDenied() {
    server.load("work-gpu", Fixtures.corpus("otf2/gpu_metrics"));
    open("ranks", "work-gpu", "");
    assertThat(browser.count(".flame a")).isPositive();
    assertThat(browser.text("main")).doesNotContain("has no calls");
  }
}
