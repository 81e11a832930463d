package io.echogram.cli.feeds;

import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.echogram.cli.Api;
import io.echogram.cli.Csv;
import io.echogram.server.http.WebServer;
import io.echogram.server.table.TextWriter;
import io.javalin.Javalin;
import io.swagger.v3.parser.OpenAPIV3Parser;
import java.io.IOException;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the API's description against the server. */
class OpenApiIT {
  private static final String DESCRIPTION = "/api/v1/openapi.json";
  private static final String JSON = "application/json";
  private static final String PROBLEM = "application/problem+json";

  /** The dashboard's files, Confluent's API, and what instances ask one another. */
  private static final String NOT_DESCRIBED = "/|/(dashboard|registry|internal)(/.*)?";

  /** Between them, these have rows for most tables. */
  private static final Map<String, String> RUNS =
      Map.of("mixed", "mixed.trace", "archive", "otf2/halo", "deadlock", "deadlock.trace");

  private static OwnServer server;
  private static Api api;
  private static JsonNode paths;

  @BeforeAll
  static void start(@TempDir Path folder) {
    server = OwnServer.ready("described", folder);
    api = server.api();
    RUNS.forEach((run, trace) -> server.load(run, sample(trace)));
    paths = api.json(DESCRIPTION).get("paths");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void swaggersParserHasNoComplaint() {
    var parsed = new OpenAPIV3Parser().readContents(api.text(DESCRIPTION));

    assertThat(parsed.getMessages()).isEmpty();
    assertThat(parsed.getOpenAPI().getPaths()).containsKey("/api/v1/runs/{run}/links");
  }

  @Test
  void itHasTheEndpointsThatJavalinHas() throws ReflectiveOperationException {
    Field field = WebServer.class.getDeclaredField("javalin");
    field.setAccessible(true);
    Javalin javalin = (Javalin) field.get(server.web());
    List<String> described = new ArrayList<>();
    paths.forEachEntry(
        (path, methods) ->
            methods.forEachEntry(
                (method, operation) -> described.add(method.toUpperCase(Locale.ROOT) + path)));

    assertThat(
            javalin.unsafe.internalRouter.allHttpHandlers().stream()
                .map(handler -> handler.endpoint)
                .filter(endpoint -> endpoint.method.isHttpMethod())
                .filter(endpoint -> !endpoint.path.matches(NOT_DESCRIBED))
                .map(endpoint -> endpoint.method.name() + endpoint.path))
        .containsExactlyInAnyOrderElementsOf(described);
  }

  @TestFactory
  Stream<DynamicTest> everyPathAnswersAsDescribed() {
    return paths
        .propertyStream()
        .filter(path -> path.getValue().has("get"))
        .map(
            path ->
                DynamicTest.dynamicTest(
                    path.getKey(),
                    () -> {
                      for (String run : RUNS.keySet()) {
                        assertAnswers(
                            path.getKey().replace("{run}", run).replace("{other}", "mixed"),
                            path.getValue().get("get"));
                      }
                    }));
  }

  @Test
  void deletingAnswersAsDescribed() {
    server.load("doomed", sample("late_sender.trace"));

    int status = api.send("DELETE", Api.run("doomed")).statusCode();

    assertThat(paths.get("/api/v1/runs/{run}").at("/delete/responses").fieldNames())
        .toIterable()
        .containsExactly(Integer.toString(status), "default");
  }

  @ParameterizedTest
  @CsvSource({
    "GET, /api/v1/runs/absent, 404, absent",
    "GET, /api/v1/runs/absent/links, 404, absent",
    "DELETE, /api/v1/runs/absent, 404, absent",
    "GET, /api/v1/runs/mixed/linx, 404, linx",
    "PUT, /api/v1/runs/mixed, 405, Method",
    "DELETE, /api/v1/runs/mixed/links, 405, Method",
    "GET, /api/v1/runs/mixed/links?sendr=rank-0, 400, sendr",
    "GET, /api/v1/runs/mixed/links?from=soon, 400, soon",
    "GET, /api/v1/runs/mixed/links?from=2&to=1, 400, before",
    "GET, /api/v1/runs/mixed/links?format=xml, 400, xml",
    "GET, /api/v1/runs/mixed/links?limit=0, 400, limit",
    "GET, /api/v1/runs/mixed/windows?window=0, 400, window"
  })
  void aMistakeIsAProblemThatNamesIt(String method, String path, int status, String cause)
      throws IOException {
    HttpResponse<String> answer = api.send(method, path);

    assertThat(answer.statusCode()).isEqualTo(status);
    assertThat(mediaType(answer)).isEqualTo(PROBLEM);
    JsonNode problem = new ObjectMapper().readTree(answer.body());
    JsonNode described = paths.get("/health").at("/get/responses/default/content").get(PROBLEM);
    assertConforms(problem, described.get("schema"), path);
    assertThat(problem.get("status").asInt()).isEqualTo(status);
    assertThat(problem.get("detail").asText()).containsIgnoringCase(cause);
  }

  @Test
  void followingTheLinkHeaderGivesEveryRowOnce() throws IOException {
    String table = Api.run("mixed") + "/messages?rank=rank-1";
    List<JsonNode> rows = new ArrayList<>();
    int pages = 0;
    for (String next = table + "&limit=7"; next != null; pages++) {
      HttpResponse<String> page = api.send("GET", next);
      new ObjectMapper().readTree(page.body()).forEach(rows::add);
      next =
          page.headers()
              .firstValue("Link")
              .map(link -> link.replaceFirst("^<(.*)>; rel=\"next\"$", "$1"))
              .orElse(null);
    }

    assertThat(rows).containsExactlyElementsOf(api.json(table));
    assertThat(pages).isGreaterThan(2).isEqualTo((rows.size() + 6) / 7);
  }

  private static void assertAnswers(String path, JsonNode operation) throws IOException {
    String needed = path.startsWith("/api/v1/sweep") ? "?by=ranks&" : "?";
    JsonNode content = operation.at("/responses/200/content");
    HttpResponse<String> answer = api.send("GET", path + needed.replaceFirst(".$", ""));
    assertThat(answer.statusCode()).as("%s: %s", path, answer.body()).isEqualTo(200);
    assertThat(content.fieldNames()).toIterable().as(path).contains(mediaType(answer));
    if (content.has(JSON)) {
      JsonNode body = new ObjectMapper().readTree(answer.body());
      JsonNode schema = content.get(JSON).get("schema");
      assertConforms(body, schema, path);
      // The list of runs has a flat form of its own.
      if (content.has("text/csv") && !path.equals("/api/v1/runs")) {
        assertSameAsCsv(body, schema, api.send("GET", path + needed + "format=csv"));
      }
    }
    List<String> emptyParameters =
        operation
            .get("parameters")
            .valueStream()
            .filter(parameter -> parameter.get("in").asText().equals("query"))
            .filter(parameter -> !needed.contains(parameter.get("name").asText() + "="))
            .map(parameter -> parameter.get("name").asText() + "=")
            .toList();
    api.text(path + needed + String.join("&", emptyParameters));
  }

  private static void assertConforms(JsonNode value, JsonNode schema, String where) {
    if (value.isNull()) {
      assertThat(schema.path("nullable").asBoolean()).as("%s may be null", where).isTrue();
      return;
    }
    String type = schema.get("type").asText();
    String found =
        value.isIntegralNumber() && !type.equals("number")
            ? "integer"
            : value.getNodeType().name().toLowerCase(Locale.ROOT);
    assertThat(found).as("the type of %s", where).isEqualTo(type);
    if (value.isArray()) {
      value.forEach(item -> assertConforms(item, schema.get("items"), where + "[]"));
    } else if (schema.has("properties")) {
      JsonNode properties = schema.get("properties");
      assertThat(names(value)).as(where).containsExactlyInAnyOrderElementsOf(names(properties));
      value.forEachEntry(
          (name, field) -> assertConforms(field, properties.get(name), where + "." + name));
    }
  }

  private static void assertSameAsCsv(JsonNode json, JsonNode schema, HttpResponse<String> csv) {
    assertThat(mediaType(csv)).isEqualTo("text/csv");
    assertThat(csv.body().lines().findFirst())
        .contains(String.join(",", names(schema.at("/items/properties"))));
    List<Map<String, String>> rows = Csv.parse(csv.body());
    assertThat(rows).hasSize(json.size());
    for (int i = 0; i < rows.size(); i++) {
      Map<String, String> row = rows.get(i);
      json.get(i)
          .forEachEntry(
              (name, value) -> {
                if (value.isNumber()) {
                  assertThat(new BigDecimal(row.get(name)).doubleValue())
                      .isEqualTo(value.asDouble());
                } else {
                  assertThat(row.get(name))
                      .isEqualTo(value.isNull() ? "" : TextWriter.defuse(value.asText()));
                }
              });
    }
  }

  private static List<String> names(JsonNode object) {
    return object.propertyStream().map(Map.Entry::getKey).toList();
  }

  private static String mediaType(HttpResponse<String> answer) {
    return answer.headers().firstValue("Content-Type").orElse("").split(";")[0];
  }
}
