package io.echogram.server.http;

import io.echogram.server.table.Parameter;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.Map;

/**
 * A public route, defined once for the server and for the API's description.
 *
 * @param answers the JSON schema of a good answer, by media type; empty for 204
 */
record ApiRoute(
    HandlerType method,
    String path,
    String summary,
    List<Parameter> parameters,
    Map<String, Object> answers,
    Handler handler) {

  static final String RUNS = "/api/v1/runs";
  static final String RUN = RUNS + "/{run}";
  static final String SWEEP = "/api/v1/sweep";
  static final String JSON = "application/json";
  static final Map<String, Object> TEXT = Map.of("type", "string");

  static ApiRoute get(
      String path, String summary, String mediaType, Object schema, Handler handler) {
    return new ApiRoute(
        HandlerType.GET, path, summary, List.of(), Map.of(mediaType, schema), handler);
  }
}
