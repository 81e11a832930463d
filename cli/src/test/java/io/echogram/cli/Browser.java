package io.echogram.cli;

import static java.util.Objects.requireNonNull;

import com.sun.security.auth.module.UnixSystem;
import io.echogram.testsupport.Fixtures;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** A browser on the PATH, showing the dashboard. Nothing is downloaded. */
public record Browser(RemoteWebDriver driver) implements AutoCloseable {
  /** Selenium warns of a DevTools version that these tests do not use. */
  private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

  public static Browser start(Path downloads) {
    SELENIUM.setLevel(Level.SEVERE);
    ChromeOptions options =
        new ChromeOptions().setBinary(Fixtures.requireTool("chromium").toFile());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-dev-shm-usage",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--window-size=1280,1100");
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox");
    }
    options.setExperimentalOption(
        "prefs", Map.of("download.default_directory", downloads.toString()));
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
    ChromeDriverService service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Fixtures.requireTool("chromedriver").toFile())
            .build();
    return new Browser(new ChromeDriver(service, options));
  }

  static Browser firefox() {
    SELENIUM.setLevel(Level.SEVERE);
    FirefoxOptions options =
        new FirefoxOptions()
            .setBinary(Fixtures.requireTool("firefox-esr"))
            .addArguments("-headless", "--width=1280", "--height=1100");
    return new Browser(
        new FirefoxDriver(
            new GeckoDriverService.Builder()
                .usingDriverExecutable(Fixtures.requireTool("geckodriver").toFile())
                .build(),
            options));
  }

  /** For what only Chromium can be made to do. */
  ChromeDriver chromium() {
    return (ChromeDriver) driver;
  }

  /** Goes to a URL other than the present one, and waits for its view. */
  public void open(String url, String view) {
    after(() -> driver.get(url), view);
  }

  /** Does something that leads to another drawing, and waits for it. */
  void after(Runnable action, String view) {
    driver.executeScript("delete document.body.dataset.drawn");
    action.run();
    Echogram.await(
        "the view " + view, () -> !script("return document.body?.dataset.drawn ?? ''").isEmpty());
    String drawn = script("return document.body.dataset.drawn ?? arguments[0]", view);
    if (!drawn.equals(view)) {
      throw new AssertionError(drawn + " is drawn, not " + view + ": " + text("body"));
    }
  }

  void click(String linkText, String view) {
    after(() -> driver.findElement(By.linkText(linkText)).click(), view);
  }

  /** Presses at one point of an element, from its top left corner, and lets go further right. */
  void drag(String selector, int x, int y, int distance) {
    pointer(selector, x, y).clickAndHold().moveByOffset(distance, 0).release().perform();
  }

  void hover(String selector, int x, int y) {
    pointer(selector, x, y).perform();
  }

  private Actions pointer(String selector, int x, int y) {
    String[] place =
        script(
                "const e = document.querySelector(arguments[0]); e.scrollIntoView({block: 'nearest'}); const r = e.getBoundingClientRect(); return `${Math.round(r.left)} ${Math.round(r.top)}`",
                selector)
            .split(" ", -1);
    return new Actions(driver)
        .moveToLocation(Integer.parseInt(place[0]) + x, Integer.parseInt(place[1]) + y);
  }

  /** Of all that match, a line each. It is read in one step, since a live page is redrawn. */
  String text(String selector) {
    return script(
        "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText).join('\\n')",
        selector);
  }

  int count(String selector) {
    return driver.findElements(By.cssSelector(selector)).size();
  }

  /** How many of the page's canvases have something in colour on them, beside grey axes. */
  int paintedCanvases() {
    return Integer.parseInt(
        script(
            """
            return [...document.querySelectorAll('canvas')].filter((canvas) => {
              const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
              return data.some((red, i) => i % 4 === 0 && data[i + 3] > 200 && Math.abs(red - data[i + 2]) > 60);
            }).length
            """));
  }

  public String script(String source, Object... arguments) {
    return requireNonNull(driver.executeScript(source, arguments)).toString();
  }

  /** The console's errors since the last call. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
  }
}
