package io.echogram.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.run.Query;
import io.echogram.server.report.Report;
import io.echogram.server.report.ResultFolder;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;

/** What the tests of pages share: a browser, the server, and a console that must stay clean. */
abstract class InBrowser {
  @TempDir static Path folder;

  static Browser browser;
  static SharedServer server;

  @BeforeAll
  static void start() {
    browser = Browser.start(folder);
    server = SharedServer.get();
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

  /** A small run, for the tests that ask for it. */
  static void loadLateSender() {
    server.load("work-late", Fixtures.sample("late_sender.trace"), "--label=case=1");
  }

  static String url(String view, String run) {
    return server.api().url() + "/#view=" + view + "&run=" + URLEncoder.encode(run, UTF_8);
  }

  static void open(String view, String run, String more) {
    browser.open(url(view, run) + more, view);
  }

  /** Writes a trace's report, and gives its URL. */
  static String report(String run, Path trace) throws IOException {
    Path results = Files.createTempDirectory(folder, "report");
    try (Replay replay = new Replay()) {
      ResultFolder.write(
          results,
          run,
          folder ->
              new Report(replay.load(run, Replay.trace(trace)))
                  .write(folder, List.of(), Query.ALL));
    }
    return results.resolve("report.html").toUri().toString();
  }

  static WebElement find(String selector) {
    return browser.driver().findElement(By.cssSelector(selector));
  }

  static void press(String label) {
    browser.driver().findElement(By.xpath("//button[.='" + label + "']")).click();
  }

  /** Whether the whole of the first such element is in the window. */
  static boolean isInSight(String selector) {
    return Boolean.parseBoolean(
        browser.script(
            "const r = document.querySelector(arguments[0]).getBoundingClientRect(); return r.top >= 0 && r.bottom <= innerHeight && r.left >= 0 && r.right <= innerWidth",
            selector));
  }

  static String address() {
    return String.valueOf(browser.driver().getCurrentUrl());
  }

  static void phone(Runnable test) {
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
