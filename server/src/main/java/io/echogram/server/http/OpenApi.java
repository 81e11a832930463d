package io.echogram.server.http;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import io.echogram.server.Json;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Describes the routes in OpenAPI 3.0. */
final class OpenApi {
  private OpenApi() {}

  static Map<String, Object> describe(List<ApiRoute> routes) {
    Map<String, Map<String, Object>> paths = new LinkedHashMap<>();
    for (ApiRoute route : routes) {
      paths
          .computeIfAbsent(route.path(), path -> new LinkedHashMap<>())
          .put(route.method().name().toLowerCase(Locale.ROOT), operation(route));
    }
    return new TreeMap<>(
        Map.of(
            "openapi",
            "3.0.3",
            "info",
            Map.of("title", "Echogram", "version", "1"),
            "paths",
            paths));
  }

  /** An array of rows. */
  static Map<String, Object> schemaOf(List<Column> columns) {
    Map<String, Object> properties = new LinkedHashMap<>();
    for (Column column : columns) {
      String type = column.type().name().toLowerCase(Locale.ROOT);
      properties.put(
          column.name(),
          Map.of("type", type, "nullable", true, "description", column.description()));
    }
    return Map.of("type", "array", "items", Map.of("type", "object", "properties", properties));
  }

  /** A record as {@link Json} writes it. */
  static Map<String, Object> schemaOf(Class<? extends Record> type) {
    return schemaOf(Json.MAPPER.constructType(type));
  }

  private static Map<String, Object> schemaOf(JavaType type) {
    if (type.isCollectionLikeType()) {
      return Map.of("type", "array", "items", schemaOf(type.getContentType()));
    }
    if (type.isRecordType()) {
      Map<String, Object> properties = new LinkedHashMap<>();
      addProperties(type, properties);
      return Map.of("type", "object", "properties", properties);
    }
    String name =
        switch (type.getRawClass().getSimpleName()) {
          case "int", "Integer", "long", "Long" -> "integer";
          case "double", "Double" -> "number";
          case "boolean", "Boolean" -> "boolean";
          case "String" -> "string";
          default -> "object";
        };
    return Map.of("type", name, "nullable", !type.isPrimitive());
  }

  private static void addProperties(JavaType record, Map<String, Object> properties) {
    for (BeanPropertyDefinition each :
        Json.MAPPER.getSerializationConfig().introspect(record).findProperties()) {
      if (each.getPrimaryMember().hasAnnotation(JsonUnwrapped.class)) {
        addProperties(each.getPrimaryType(), properties);
      } else {
        properties.put(each.getName(), schemaOf(each.getPrimaryType()));
      }
    }
  }

  private static Map<String, Object> operation(ApiRoute route) {
    List<Object> parameters = new ArrayList<>();
    for (String segment : route.path().split("/")) {
      if (segment.startsWith("{")) {
        String name = segment.substring(1, segment.length() - 1);
        parameters.add(
            Map.of("name", name, "in", "path", "required", true, "schema", ApiRoute.TEXT));
      }
    }
    for (Parameter each : route.parameters()) {
      parameters.add(
          Map.of(
              "name",
              each.name(),
              "in",
              "query",
              "description",
              each.description(),
              "schema",
              ApiRoute.TEXT));
    }
    Map<String, Object> content = new TreeMap<>();
    route
        .answers()
        .forEach((mediaType, schema) -> content.put(mediaType, Map.of("schema", schema)));
    Map<String, Object> responses = new LinkedHashMap<>();
    responses.put(
        content.isEmpty() ? "204" : "200", Map.of("description", "Done.", "content", content));
    responses.put(
        "default",
        Map.of(
            "description",
            "A problem, with its cause. 503 comes with Retry-After.",
            "content",
            Map.of(Problems.MEDIA_TYPE, Map.of("schema", schemaOf(Problems.Problem.class)))));
    return Map.of("summary", route.summary(), "parameters", parameters, "responses", responses);
  }
}
