package io.echogram.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The files of the dashboard, for the server and for the report. */
public final class DashboardFiles {
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
  private static final Map<String, String> LIBRARIES =
      Map.of("uplot.js", UPLOT + "uPlot.esm.js", "uplot.css", UPLOT + "uPlot.min.css");
  private static final Map<String, String> MEDIA_TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");
  private static final Pattern NAME = Pattern.compile("[a-z-]+\\.(html|js|css|svg)");

  /** What the page may do wherever it comes from; markup made from strings is refused too. */
  public static final String POLICY =
      "default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

  private DashboardFiles() {}

  public static Optional<String> read(String name) throws IOException {
    if (!NAME.matcher(name).matches()) {
      return Optional.empty();
    }
    String resource = LIBRARIES.getOrDefault(name, "/dashboard/" + name);
    try (InputStream in = DashboardFiles.class.getResourceAsStream(resource)) {
      return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), UTF_8));
    }
  }

  public static String mediaType(String name) {
    return MEDIA_TYPES.get(name.substring(name.lastIndexOf('.') + 1)) + ";charset=utf-8";
  }
}
