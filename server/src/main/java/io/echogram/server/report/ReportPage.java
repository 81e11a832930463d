package io.echogram.server.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.server.DashboardFiles;
import io.echogram.server.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;

/**
 * The dashboard's files in one. A page opened from disk cannot load modules from beside it, so an
 * import map gives each as a data URL.
 */
final class ReportPage {
  /** A data URL has no folder to be relative to, so imports become bare names. */
  private static final String IMPORT = " from \"./";

  /**
   * The nonce is no secret: it only admits the import map. What keeps trace text from running is
   * that it holds no '<'; the policy's part is to let nothing leave the page.
   */
  private static final String PAGE =
      """
      <!doctype html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="%s; script-src 'nonce-echogram'; style-src data:; img-src data:">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>Echogram</title>
      <link rel="icon" href="%s">
      <link rel="stylesheet" href="%s">
      <link rel="stylesheet" href="%s">
      <script type="application/json" id="answers">%s</script>
      <script type="importmap" nonce="echogram">%s</script>
      <script type="module" nonce="echogram">import "main.js";</script>
      </head>
      <body><noscript>This report needs JavaScript.</noscript></body>
      </html>
      """;

  private final Map<String, String> sources = new TreeMap<>();

  private final String importMap;

  ReportPage() {
    add("main.js");
    Map<String, String> modules = new TreeMap<>();
    sources.forEach(
        (name, source) -> modules.put(name, dataUrl(name, source.replace(IMPORT, " from \""))));
    importMap = Json.MAPPER.valueToTree(Map.of("imports", modules)).toString();
  }

  String around(String json) {
    return PAGE.formatted(
        DashboardFiles.POLICY,
        dataUrl("icon.svg", read("icon.svg")),
        dataUrl("uplot.css", read("uplot.css")),
        dataUrl("style.css", read("style.css")),
        json.replace("<", "\\u003c"),
        importMap);
  }

  private void add(String name) {
    if (sources.containsKey(name)) {
      return;
    }
    String source = read(name);
    sources.put(name, source);
    for (int at = source.indexOf(IMPORT); at >= 0; at = source.indexOf(IMPORT, at + 1)) {
      int start = at + IMPORT.length();
      add(source.substring(start, source.indexOf('"', start)));
    }
  }

  static String read(String name) {
    try {
      return DashboardFiles.read(name).orElseThrow(() -> new IOException("the jar lacks " + name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String dataUrl(String name, String text) {
    return "data:"
        + DashboardFiles.mediaType(name)
        + ";base64,"
        + Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
