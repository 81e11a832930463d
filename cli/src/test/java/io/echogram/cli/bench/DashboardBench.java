package io.echogram.cli.bench;

import io.echogram.cli.Api;
import io.echogram.cli.Browser;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** How long Chromium takes from a change of view to its drawing, and the largest answer it gets. */
final class DashboardBench {
  private static final List<String> VIEWS =
      List.of("overview", "matrix", "link", "timeline", "network", "ranks", "compare");
  private static final String DRAW =
      """
      const [hash, view, done] = arguments;
      const start = performance.now();
      let shown;
      const observer = new MutationObserver(() => {
        const { drawn } = document.body.dataset;
        const text = document.querySelector('main').textContent;
        if (text.includes('Working it out') && !text.includes('Loading…')) shown ??= performance.now();
        if (!drawn) return;
        observer.disconnect();
        const end = performance.now();
        done(drawn === view ? [(shown ?? end) - start, end - start] : document.body.innerText);
      });
      observer.observe(document.body, { attributeFilter: ['data-drawn'], childList: true, subtree: true });
      location.hash = hash;
      """;
  private static final String LARGEST =
      "return Math.max(...performance.getEntriesByType('resource').map((entry) => entry.decodedBodySize))";

  private DashboardBench() {}

  static void measure(Api api, List<String> runs, int rounds) {
    try (Browser browser = Browser.start(Path.of(".").toAbsolutePath())) {
      for (String run : runs) {
        List<List<Double>> times =
            VIEWS.stream().<List<Double>>map(view -> new ArrayList<>()).toList();
        double largest = 0;
        for (int round = 0; round < rounds; round++) {
          // A page that is loaded afresh remembers no answer.
          browser.open(api.url() + "/?" + run + round + "#view=runs", "runs");
          for (int view = 0; view < VIEWS.size(); view++) {
            double[] millis = draw(browser, run, VIEWS.get(view));
            times.get(view).add(millis[1]);
            if (round + view == 0) {
              Benchmark.report(
                  "the first overview of " + run,
                  "%.2f s; its fixes, findings and causes after %.2f s",
                  millis[0] / 1e3,
                  millis[1] / 1e3);
            }
          }
          largest = Math.max(largest, Double.parseDouble(browser.script(LARGEST)));
        }
        StringJoiner medians = new StringJoiner(", ");
        for (int view = 0; view < VIEWS.size(); view++) {
          medians.add(
              String.format(
                  Locale.ROOT,
                  "%s %.2f s (first %.2f)",
                  VIEWS.get(view),
                  Timing.percentile(times.get(view), 50) / 1e3,
                  times.get(view).get(0) / 1e3));
        }
        Benchmark.report(
            "the dashboard on " + run, "%s; largest answer %.2f MB", medians, largest / 1e6);
      }
    }
  }

  /** The time until only the slow panels are missing, and until none is. */
  private static double[] draw(Browser browser, String run, String view) {
    String more =
        switch (view) {
          case "link" -> "&sender=rank-0&receiver=rank-1";
          case "compare" -> "&other=" + run;
          default -> "";
        };
    Object result =
        browser.driver().executeAsyncScript(DRAW, "view=" + view + "&run=" + run + more, view);
    if (result instanceof List<?> millis) {
      return millis.stream().mapToDouble(each -> ((Number) each).doubleValue()).toArray();
    }
    throw new IllegalStateException(view + " was not drawn: " + result);
  }
}
