package io.echogram.server.report;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.server.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * One of the queries that the dashboard declares in queries.js, which explains the components.
 *
 * @param ofRun whether it is asked of the whole run
 * @param ofLinks whether it is asked of one link at a time
 */
record ReportQuery(
    String table,
    SortedMap<String, String> options,
    boolean windowed,
    int mostRows,
    boolean ofRun,
    boolean ofLinks,
    String costly,
    String sort) {
  private static final String LIST = "export const QUERIES =";

  static List<ReportQuery> declared() {
    String module = ReportPage.read("queries.js");
    try {
      return Json.MAPPER
          .reader()
          .withFeatures(
              JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .readTree(module.substring(module.indexOf(LIST) + LIST.length()))
          .propertyStream()
          .map(each -> of(each.getKey(), each.getValue()))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ReportQuery of(String name, JsonNode query) {
    SortedMap<String, String> options = new TreeMap<>();
    query.path("options").forEachEntry((option, value) -> options.put(option, value.asText()));
    return new ReportQuery(
        query.path("table").asText(name),
        options,
        query.path("windowed").asBoolean(),
        query.path("limit").asInt(Integer.MAX_VALUE),
        !query.path("link").asText().equals("only"),
        query.has("link"),
        query.path("costly").asText(),
        query.path("sort").asText());
  }

  ReportQuery with(String name, String value) {
    SortedMap<String, String> more = new TreeMap<>(options);
    more.put(name, value);
    return new ReportQuery(table, more, windowed, mostRows, ofRun, ofLinks, costly, sort);
  }

  /** What api.js looks up: the name, then the options in alphabetical order. */
  String key() {
    return table
        + options.entrySet().stream()
            .map(option -> " " + option.getKey() + "=" + option.getValue())
            .collect(Collectors.joining());
  }
}
