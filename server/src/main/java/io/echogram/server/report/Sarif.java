package io.echogram.server.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.echogram.analysis.check.Finding;
import io.echogram.server.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Findings as SARIF 2.1.0, which CI systems show beside the code. */
public final class Sarif {
  private static final Pattern PLACE = Pattern.compile("(.+):([1-9]\\d{0,8})");

  private Sarif() {}

  /**
   * @param silenced these are written as suppressed
   */
  public static void write(List<Finding> findings, Predicate<Finding> silenced, ResultFolder folder)
      throws IOException {
    ObjectNode log =
        Json.MAPPER
            .createObjectNode()
            .put("$schema", "https://json.schemastore.org/sarif-2.1.0.json")
            .put("version", "2.1.0");
    ObjectNode run = log.putArray("runs").addObject();
    ArrayNode rules =
        run.putObject("tool").putObject("driver").put("name", "Echogram").putArray("rules");
    findings.stream()
        .map(Finding::kind)
        .distinct()
        .forEach(kind -> rules.addObject().put("id", kind.label()));
    ArrayNode results = run.putArray("results");
    for (Finding finding : findings) {
      ObjectNode result =
          results
              .addObject()
              .put("ruleId", finding.kind().label())
              .put("level", finding.severity().label());
      // In a message, square brackets would make a link of a trace's text.
      result
          .putObject("message")
          .put(
              "text",
              String.join(" ", finding.message(), finding.evidence(), finding.nextStep())
                  .replaceAll("[\\[\\]]", "\\\\$0"));
      for (String place : finding.places()) {
        Matcher parts = PLACE.matcher(place);
        if (parts.matches()) {
          ObjectNode location =
              result
                  .withArray(result.has("locations") ? "relatedLocations" : "locations")
                  .addObject()
                  .putObject("physicalLocation");
          location
              .putObject("artifactLocation")
              .put(
                  "uri",
                  URLEncoder.encode(parts.group(1), UTF_8).replace("+", "%20").replace("%2F", "/"));
          location.putObject("region").put("startLine", Integer.parseInt(parts.group(2)));
        }
      }
      if (silenced.test(finding)) {
        result.putArray("suppressions").addObject().put("kind", "external");
      }
    }
    try (OutputStream out = folder.open("findings.sarif")) {
      Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(out, log);
    }
  }
}
